"""A group of clones rarely goes in one patch. This finds the members that can."""

from clonegate.project.project import Project
from clonegate.records.parts import Part
from clonegate.records.patches import Offer
from clonegate.records.scan import Group
from clonegate.refactor.patches.planner import offer

_MOST_TRIED = 40


def patchable_sets(project: Project, group: Group) -> list[list[Part]]:
    """Sets of members that share none, each with its original last. If there is none, the group's first pair."""

    def is_patchable(members: list[Part]) -> bool:
        return isinstance(offer(project, members), Offer)

    sets: list[list[Part]] = []
    free = group.parts[: _MOST_TRIED + 1]
    links = dict.fromkeys([*(copy.link for copy in group.copies), *group.links])
    for link in list(links)[:_MOST_TRIED]:
        members = [link.part, link.match]
        if not set(members) <= set(free) or not is_patchable(members):
            continue
        for part in free:
            if part not in members and is_patchable(larger := [*members[:-1], part, link.match]):
                members = larger
        sets.append(members)
        free = [part for part in free if part not in members]
    return sets or [[group.copies[0].link.part, group.copies[0].link.match]]
