"""The parts of `init` that look at the code: recent history, families of modules, and a cap at today's count."""

from collections.abc import Sequence

from clonegate.adoption import settings_file
from clonegate.adoption.modules import Family, families, stopped_by_pair
from clonegate.adoption.state import Adoption
from clonegate.config import SETTINGS_FILE
from clonegate.installation import command, shell_line
from clonegate.project.modules import Modules
from clonegate.project.project import Project
from clonegate.publishing.choice import choose_model
from clonegate.records.policy import Budget
from clonegate.records.scan import Scan
from clonegate.replay import recent_commits, replay
from clonegate.report.wording import counted
from clonegate.scan.survey import Survey
from clonegate.snapshot.disk import WorkingTree
from clonegate.snapshot.sources import Sources
from clonegate.workspace import Workspace

MOST_PAIRS_SHOWN = 8
MOST_FAMILIES_OFFERED = 6


def show_history(adoption: Adoption, count: int) -> None:
    dialogue, commits = adoption.dialogue, recent_commits(adoption.repository, count)
    if not commits:
        return
    dialogue.heading(f"The last {counted(len(commits), 'commit')}" if len(commits) > 1 else "The last commit")
    results = replay(Workspace(adoption.repository), commits)
    dialogue.say(f"The gate would have stopped {sum(result.stopped for result in results) or 'none'}.")
    pairs = stopped_by_pair(results, _modules(adoption))
    for pair in pairs[:MOST_PAIRS_SHOWN]:
        names = [folder or "the top module" for folder in pair.folders]
        where = f"between {names[0]} and {names[1]}" if names[1:] else f"within {names[0]}"
        dialogue.say(f"{counted(pair.commits, 'commit'):>12} {counted(pair.findings, 'clone'):>11}  {where}")
    if more := pairs[MOST_PAIRS_SHOWN:]:
        dialogue.say(f"  ... and {counted(len(more), 'more pair')} of modules")
    if errors := [result.error for result in results if result.error]:
        dialogue.say(f"{counted(len(errors), 'commit')} could not be checked: {errors[-1]}")
    if pairs:
        dialogue.say(f"`{command()} replay --commits {len(commits)}` shows them.")


def offer_settings(adoption: Adoption, apart: Sequence[Sequence[str]]) -> None:
    dialogue, root = adoption.dialogue, adoption.repository.root
    dialogue.heading("Today's clones")
    earlier = adoption.settings()
    for patterns in apart:
        adoption.write(settings_file.with_apart(root, patterns))
    scan = _scan(adoption)
    offers = families(root, scan, _modules(adoption))[:MOST_FAMILIES_OFFERED]
    if [family for family in offers if _offer_apart(adoption, family)]:
        scan = _scan(adoption)
    if any(budget.max_total is not None for budget in earlier.budgets):
        lower = f" `{command()} scan --ratchet` lowers it." if adoption.settings().apart != earlier.apart else ""
        dialogue.say(f"{SETTINGS_FILE} already has a `max-total`.{lower}")
    elif not scan.totals.methods:
        dialogue.say("There is no Java method yet.")
    elif not scan.complete:
        dialogue.say(f"Some files could not be read, so there is no count to cap; `{command()} scan` names them.")
    else:
        count = len(scan.budgets[0].cloned)
        dialogue.say(f"Cloned methods: {count:,}. With `max-total = {count}`, `{command()} scan` fails if that grows.")
        if dialogue.confirm("Set it?", default=True):
            adoption.write(settings_file.with_max_total(root, count))


def _offer_apart(adoption: Adoption, family: Family) -> bool:
    dialogue, names = adoption.dialogue, f"{', '.join(family.folders[:-1])} and {family.folders[-1]}"
    dialogue.say(f"{names} share {counted(family.groups, 'clone group')}.")
    if dialogue.takes_defaults:
        flag = shell_line(["--apart", ",".join(family.patterns)])
        dialogue.say(f"  If that is on purpose: `{command()} init --yes --commits 0 {flag}`")
    if is_wanted := dialogue.confirm("Is that on purpose? Then they are never compared (`apart`).", default=False):
        adoption.write(settings_file.with_apart(adoption.repository.root, family.patterns))
    return is_wanted


def _scan(adoption: Adoption) -> Scan:
    sources = Sources.at([adoption.repository.root])
    settings = adoption.settings()._replace(budgets=(Budget(("*",), max_total=0),))
    return Survey(sources, settings, choose_model(sources.files, settings.model)[0]).scan()


def _modules(adoption: Adoption) -> Modules:
    return Project(WorkingTree(adoption.repository), adoption.settings().encoding).modules
