"""Makes a small Java repository, installs the hook, and shows two commits being stopped, fixed and made."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

STEPS = Path(__file__).parent / "java"
# The user's own git settings (signing, a shared hooks folder) have no place in a throwaway repository.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PRE_COMMIT"))}
ENVIRONMENT |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def git(root: Path, *arguments: str, check: bool = True) -> int:
    return subprocess.run(["git", *arguments], cwd=root, env=ENVIRONMENT, check=check).returncode


def create_repository() -> Path:
    root = Path(tempfile.mkdtemp(prefix="clonegate-demo-"))
    git(root, "init", "--quiet", "--initial-branch=main")
    git(root, "config", "user.name", "demo")
    git(root, "config", "user.email", "demo@example.com")
    hook = root / ".git/hooks/pre-commit"
    hook.parent.mkdir(exist_ok=True)
    python = shlex.quote(Path(sys.executable).as_posix())
    hook.write_text(f"#!/bin/sh\nexec {python} -m clonegate check\n", encoding="utf-8", newline="\n")
    hook.chmod(0o755)
    return root


def fix(root: Path) -> bool:
    print("\n# 5. One command removes the copy.\n$ clonegate fix", flush=True)
    fixed = subprocess.run([sys.executable, "-m", "clonegate", "fix"], cwd=root, env=ENVIRONMENT).returncode == 0
    print("$ git diff", flush=True)
    git(root, "--no-pager", "diff")
    return fixed


def commit(root: Path, step: str | None, story: str, message: str) -> bool:
    """Whether git made the commit."""
    if step:
        shutil.copytree(STEPS / step, root / "src/main/java/library", dirs_exist_ok=True)
    git(root, "add", "--all")
    print(f'\n# {story}\n$ git commit -m "{message}"', flush=True)
    made = git(root, "commit", "--quiet", "--message", message, check=False) == 0
    print("# The commit was made." if made else "# The commit was stopped.", flush=True)
    return made


def main() -> int:
    root = create_repository()
    outcomes = [
        commit(root, "start", "1. A new repository, with clonegate as its pre-commit hook.", "List overdue borrowers"),
        commit(root, "rewrite", "2. The same logic is written again, as a stream with other names.", "Add reminders"),
        commit(root, "reuse", "3. The new code calls the existing method instead.", "Add reminders"),
        commit(root, "paste", "4. A private method of another class is pasted, and renamed.", "Add receipts"),
        fix(root),
        commit(root, None, "6. The same commit, with the patch.", "Add receipts"),
    ]
    print(f"\nThe repository is in {root}, with the hook still installed: try a copy of your own.")
    return 0 if outcomes == [True, False, True, False, True, True] else 1


if __name__ == "__main__":
    sys.exit(main())
