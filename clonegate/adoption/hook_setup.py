"""The first part of `init`: the hook, and the proof that it works."""

import re

from clonegate.adoption.managers import PRE_COMMIT, Hooks
from clonegate.adoption.proof import Trial, try_a_clone
from clonegate.adoption.state import Adoption, pending
from clonegate.config import SETTINGS_FILE
from clonegate.errors import ClonegateError
from clonegate.installation import command

MOST_OUTPUT_LINES = 10


def set_up_hook(adoption: Adoption) -> None:
    dialogue, hooks = adoption.dialogue, Hooks.of(adoption.repository)
    dialogue.heading(f"The hook, through {hooks.kind}")
    steps = list(hooks.steps())
    if not pending(*steps, *hooks.steps_for_later()):
        dialogue.say("It is installed.")
    elif dialogue.confirm("Check every commit?", default=True):
        adoption.write(*steps)
        adoption.write(*hooks.steps_for_later())
        dialogue.say(*_remarks(adoption, hooks))
    else:
        return
    trial = try_a_clone(hooks)
    if not trial.was_found:
        dialogue.say(*(f"| {line}" for line in trial.output.strip().splitlines()[-MOST_OUTPUT_LINES:]))
        outcome = "failed for another reason" if trial.was_stopped else "was let through"
        raise ClonegateError(
            f"a trial commit of a copied method {outcome}",
            f"See what keeps {dialogue.name(hooks.hook)} from running clonegate, such as SKIP, HUSKY=0 or LEFTHOOK=0, "
            f"and run `{command()} init` again",
        )
    dialogue.say(*_outcome(adoption, trial))


def _remarks(adoption: Adoption, hooks: Hooks) -> list[str]:
    remarks = []
    if hooks.is_shared and not hooks.manager:
        remarks.append("Other repositories share that hook. The new lines act in this one only.")
    if hooks.script.is_file() and re.search(rb"^[^#\n]*clonegate check", hooks.script.read_bytes(), re.MULTILINE):
        remarks.append(f"{adoption.dialogue.name(hooks.script)} also has a `clonegate check` of its own: remove that.")
    if hooks.config_of(PRE_COMMIT).resolve() in adoption.journal.written:
        remarks.append(
            "Where CI runs pre-commit, set SKIP=clonegate; for pre-commit.ci, add `ci: {skip: [clonegate]}`."
        )
    return remarks


def _outcome(adoption: Adoption, trial: Trial) -> list[str]:
    did = "stopped" if trial.was_stopped else "reported, but did not stop,"
    path = ", even with a short PATH" if trial.had_short_path else ""
    lines = [f"Proved: in a scratch repository, this hook {did} a commit of a copied method{path}."]
    if not trial.had_short_path:
        lines.append("That needed your PATH, so commit once from your IDE to see that the hook runs there too.")
    settings = adoption.settings()
    if settings.mode == "warn":
        lines.append(f'Here it will only warn, because {SETTINGS_FILE} sets mode = "warn".')
    elif settings.max_new:
        lines.append(f"Here a commit may add some, because {SETTINGS_FILE} sets max-new = {settings.max_new}.")
    return lines
