"""Whether a clone has a patch, and the patch. All that takes time to import waits until a clone looks hopeful."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from clonegate.project.project import Project
from clonegate.records.methods import LARGEST_ADVISED
from clonegate.records.parts import Part
from clonegate.records.patches import Declined, Naming, Offer, Patch
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.screening import may_differ_in_expressions, may_share_a_run

if TYPE_CHECKING:
    from clonegate.refactor.patches.draft import Draft

_MOST_JOINED = 3
_UNNAMED = Naming()
_TOO_LARGE = Declined(Failed.KIND, f"a method has more than {LARGEST_ADVISED:,} tokens")


def offer(project: Project, members: Sequence[Part], others: Sequence[tuple[Part, Part]] = ()) -> Offer | Declined:
    """Reads only the files in hand. The first member is the new one, and is the first to give way.

    `others` pair the new one with further copies. A new helper would repeat those, so the patch takes all that it can.
    """
    if _is_too_large(members):
        return _TOO_LARGE
    if not (may_share_a_run(members) or may_differ_in_expressions(members)):
        return Declined(Failed.LOGIC, "too few of their statements are the same")
    try:
        draft = _drafted(project, members)
    except Refusal as refusal:
        return refusal.declined
    further = [other for own, other in others if members[0].covers(own) or own.covers(members[0])]
    hopeful = [other for other in further[:_MOST_JOINED] if draft.helper and may_share_a_run([members[0], other])]
    return _joined_by(hopeful, Offer(draft.action, draft.summary, tuple(members)), project)


def _joined_by(copies: Sequence[Part], offered: Offer, project: Project) -> Offer:
    """By all the copies at once, or else by each in turn that fits."""

    def with_more(joining: Sequence[Part]) -> Offer:
        members = (*offered.members[:-1], *joining, offered.members[-1])
        draft = _drafted(project, members)
        return Offer(draft.action, draft.summary, members)

    if len(copies) > 1:
        with suppress(Refusal):
            return with_more(copies)
    for copy in copies:
        with suppress(Refusal):
            offered = with_more([copy])
    return offered


def _drafted(project: Project, members: Sequence[Part]) -> "Draft":
    from clonegate.refactor.patches.drafting import drafted

    return drafted(project, members, _UNNAMED, searching=False)


def plan(project: Project, members: Sequence[Part], naming: Naming = _UNNAMED) -> Patch | Declined:
    from clonegate.refactor.patches.diffs import file_change
    from clonegate.refactor.patches.drafting import drafted
    from clonegate.refactor.patches.tidying import finished

    if _is_too_large(members):
        return _TOO_LARGE
    try:
        draft = drafted(project, members, naming, searching=True)
        contents = finished(draft)
    except Refusal as refusal:
        return refusal.declined
    files = project.files
    changes = (file_change(path, files.read(path), new, files.encoding) for path, new in sorted(contents.items()))
    return Patch(draft.action, draft.summary, tuple(each for each in changes if each.old != each.new), draft.flaws)


def _is_too_large(members: Sequence[Part]) -> bool:
    return any(member.method.token_count > LARGEST_ADVISED for member in members)
