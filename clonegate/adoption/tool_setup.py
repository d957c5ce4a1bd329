"""The parts of `init` that set other tools up: GitHub's workflow and coding assistants."""

import json
from importlib.util import find_spec
from pathlib import Path

from clonegate.adoption import journal, workflow
from clonegate.adoption.assistants import Assistant, assistants_in
from clonegate.adoption.documents import UnusableFileError
from clonegate.adoption.state import Adoption
from clonegate.installation import command, install_command, is_on_path, program


def offer_workflow(adoption: Adoption, action: str | None) -> None:
    dialogue, repository = adoption.dialogue, adoption.repository
    if not (action or workflow.is_on_github(repository)):
        return
    dialogue.heading("GitHub")
    if existing := workflow.existing(repository):
        dialogue.say(f"{dialogue.name(existing)} is already there.")
        return
    if not dialogue.confirm(f"Check pull requests too, with {workflow.FILE}?", default=True):
        return
    question = "Where is clonegate on GitHub, as OWNER/clonegate@COMMIT? Leave it empty to skip."
    if not (action := action or workflow.own_action() or dialogue.ask(question)):
        dialogue.say(
            "No workflow was written: it must name clonegate's place on GitHub, and this one did not come from there.",
            f"Name it with `{command()} init --yes --commits 0 --action OWNER/clonegate@COMMIT`.",
        )
        return
    enforces_total = any(budget.max_total is not None for budget in adoption.settings().budgets)
    try:
        adoption.write(workflow.step(repository, workflow.checked_action(action), enforces_total))
    except UnusableFileError as error:
        adoption.leave_alone(workflow.FILE, error)


def offer_assistants(adoption: Adoption) -> None:
    if not (found := assistants_in(adoption.repository.root)):
        return
    adoption.dialogue.heading("Coding assistants")
    if not [assistant for assistant in found if _offer(adoption, assistant)]:
        return
    if not is_on_path():
        adoption.dialogue.say(f"They start `clonegate` by name, so put {Path(program()[0]).parent} on your PATH.")
    if not find_spec("mcp"):
        adoption.dialogue.say(f"The MCP server needs `{install_command('mcp')}`.")


def _offer(adoption: Adoption, assistant: Assistant) -> bool:
    """Whether some file of the assistant's now calls clonegate."""
    dialogue, root, steps = adoption.dialogue, adoption.repository.root, {}
    for name, additions in assistant.additions:
        try:
            steps[name] = journal.with_additions(root, root / name, additions)
        except UnusableFileError as error:
            adoption.leave_alone(name, error)
            dialogue.say(f"  Mend it and run `{command()} init` again, or add these entries by hand:")
            dialogue.say(f"  {json.dumps(additions)}")
    if not (wanting := [name for name, step in steps.items() if step]):
        if len(steps) == len(assistant.additions):
            dialogue.say(f"{assistant.name} is set up.")
        return bool(steps)
    if is_wanted := dialogue.confirm(f"Add clonegate to {assistant.name}, in {' and '.join(wanting)}?", default=True):
        adoption.write(*steps.values())
    return is_wanted
