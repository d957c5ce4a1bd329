"""`clonegate fix` on small programs that are compiled and run before and after. The format is in data/fixes."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from tools import CLONEGATE, blocks, run
from workspace import Repository, scratch_repository

CASES = Path(__file__).resolve().parents[3] / "tests/fixes"

SECTION = re.compile(r"^=== (old|new) (\S+)\n", re.MULTILINE)


def modules_of(header: dict[str, str]) -> dict[str, list[str]]:
    """In build order, each with the modules on its class path."""
    entries = (entry.partition(":") for entry in header.get("modules", ".").split(";"))
    return {name.strip(): needs.split() for name, _, needs in entries}


def behaviour(repository: Repository, modules: dict[str, list[str]]) -> bytes | None:
    """What Main prints, or None if a module does not compile. Test sources see their module, and not the reverse."""
    with tempfile.TemporaryDirectory() as classes:
        built: dict[str, list[str]] = {}
        for number, (module, needs) in enumerate(modules.items()):
            built[module] = [folder for need in needs for folder in built[need]]
            visible = list(built[module])
            for kind in ("main", "test"):
                if sources := sorted((repository.root / module / "src" / kind).rglob("*.java")):
                    visible.append(f"{classes}/{number}{kind}")
                    command = ["javac", "-encoding", "utf-8", "-cp", os.pathsep.join(visible), "-d", visible[-1]]
                    if subprocess.run([*command, *sources], capture_output=True).returncode:
                        return None
                    if kind == "main":
                        built[module].append(visible[-1])
        package = re.search(r"^package\s+([\w.]+)", next(repository.root.rglob("Main.java")).read_text(), re.MULTILINE)
        everything = os.pathsep.join(map(str, Path(classes).iterdir()))
        done = subprocess.run(
            ["java", "-cp", everything, f"{package[1]}.Main" if package else "Main"], capture_output=True
        )
        return b"%d\n%b" % (done.returncode, done.stdout)


def outcome(case: Path) -> tuple[str, str]:
    """What the case expects, and one of fixed, left or broken."""
    head, *parts = SECTION.split(case.read_text())
    header = dict(re.findall(r"^(\w+): *(.*\S)", head, re.MULTILINE))
    with scratch_repository() as repository:
        for stage, finish in (("old", repository.commit), ("new", repository.stage)):
            for kind, path, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
                if kind == stage:
                    repository.write(path, text.replace("\n", "\r\n") if "crlf" in header else text)
            finish()
        before = behaviour(repository, modules_of(header))
        if before is None or not before.startswith(b"0\n"):
            raise SystemExit(f"{case.name} does not run")
        was_stopped = blocks("clonegate", repository)
        run([*CLONEGATE, "fix"], repository)
        sources = [file.read_bytes() for file in repository.root.rglob("*.java")]
        mixed = "crlf" in header and any(text.count(b"\n") != text.count(b"\r\n") for text in sources)
        silenced = any(b"clonegate:" in text for text in sources) or (repository.root / ".clonegate").exists()
        if mixed or silenced or behaviour(repository, modules_of(header)) != before:
            return header["expect"], "broken"
        repository.stage()
        return header["expect"], "fixed" if was_stopped and not blocks("clonegate", repository) else "left"


def fixes(tool: str, data: Path, projects: list[str]) -> dict[str, float]:
    outcomes = {case.stem: outcome(case) for case in sorted(CASES.glob("*.case"))}
    for name, (expected, got) in outcomes.items():
        if got == "broken" or (expected, got) == ("fixed", "left"):
            print(f"{got}: {name}")
    wanted = [got == "fixed" for expected, got in outcomes.values() if expected == "fixed"]
    return {"fixed": sum(wanted) / len(wanted), "broken": sum(got == "broken" for _, got in outcomes.values())}
