"""`clonegate init`."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from clonegate.adoption.code_setup import offer_settings, show_history
from clonegate.adoption.dialogue import Dialogue
from clonegate.adoption.documents import UnusableFileError
from clonegate.adoption.hook_setup import set_up_hook
from clonegate.adoption.journal import Journal
from clonegate.adoption.state import Adoption
from clonegate.adoption.tool_setup import offer_assistants, offer_workflow
from clonegate.adoption.workflow import checked_action
from clonegate.commands.options import require_commits
from clonegate.config import SETTINGS_FILE
from clonegate.git import Repository
from clonegate.installation import command, shell_line


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="take every default without asking; none loosens the gate")
    parser.add_argument("--undo", action="store_true", help="take back what `init` wrote here")
    parser.add_argument("--commits", type=int, default=100, metavar="N", help="how many to replay (default 100)")
    parser.add_argument(
        "--apart",
        action="append",
        default=[],
        type=lambda text: text.split(","),
        metavar="GLOB|A,B",
        help="folders that repeat each other on purpose, and are never compared; repeatable",
    )
    parser.add_argument("--action", metavar="OWNER/REPO@COMMIT", help="clonegate on GitHub, for the workflow")


def run(arguments: Namespace) -> int:
    require_commits(arguments, least=0)
    action = arguments.action and checked_action(arguments.action)
    repository = Repository.discover(Path.cwd())
    adoption = Adoption(repository, Dialogue(repository.root, arguments.yes), Journal(repository))
    if arguments.undo:
        return _undo(adoption)
    adoption.settings()  # a broken file would fail every commit, so it is refused before a hook is installed
    set_up_hook(adoption)
    show_history(adoption, arguments.commits)
    try:
        offer_settings(adoption, arguments.apart)
    except UnusableFileError as error:
        adoption.leave_alone(SETTINGS_FILE, error)
    offer_workflow(adoption, action)
    offer_assistants(adoption)
    _conclude(adoption)
    return 0


def _conclude(adoption: Adoption) -> None:
    dialogue = adoption.dialogue
    dialogue.heading("Done" if adoption.journal.written else "Nothing was changed.")
    if shared := _files_to_commit(adoption):
        dialogue.say(f"Share it with the team: `{shell_line(['git', 'add', *shared])}`, and commit.")
    if adoption.journal.written:
        dialogue.say(f"Each colleague runs `clonegate init` once too. To take it back: `{command()} init --undo`.")


def _files_to_commit(adoption: Adoption) -> list[str]:
    """From the current folder."""
    root, git_dir = adoption.repository.root, adoption.repository.common_dir
    written = (p for p in adoption.journal.written if p.is_relative_to(root) and not p.is_relative_to(git_dir))
    paths = {path.relative_to(root).as_posix() for path in written}
    return [os.path.relpath(root / path) for path in sorted(paths - adoption.repository.ignored(paths))]


def _undo(adoption: Adoption) -> int:
    dialogue, outcomes = adoption.dialogue, dict[Path, bool]()
    for path, is_undone in adoption.journal.undo():
        outcomes[path] = outcomes.get(path, True) and is_undone
    dialogue.heading("Undone" if outcomes else "`init` has written nothing here.")
    for path, is_undone in outcomes.items():
        name = dialogue.name(path)
        if not is_undone:
            dialogue.say(f"Left {name} alone, because it has changed since. Take clonegate's part out by hand.")
        else:
            dialogue.say(f"Restored {name}." if os.path.lexists(path) else f"Removed {name}.")
    return 0 if all(outcomes.values()) else 1
