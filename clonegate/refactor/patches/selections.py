"""Members that shared code selects from values. From another class or package, it may not see the same ones."""

from collections.abc import Sequence
from functools import lru_cache

from clonegate.java.facts.declared import FieldFacts, Member, TypeFacts
from clonegate.java.rewriting.atoms import Atom, Kind
from clonegate.java.rewriting.mentions import seemingly_restricted
from clonegate.java.rewriting.values import chain_of
from clonegate.project.files import folder_of
from clonegate.project.project import Project
from clonegate.refactor.patches import lombok
from clonegate.refactor.patches.chains import class_of
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.homes import Home, is_visible
from clonegate.refactor.patches.sources import Sources, members_of
from clonegate.refactor.patches.templates import Template


def require_same_members(sources: Sources, template: Template, home: Home) -> None:
    homes = [*map(Home.of, template.owners), home]
    if len({each.facts and each.facts.enclosing[-1] for each in homes}) == 1:
        return
    unfollowed = []
    site, scope = template.sites[0], template.scopes[0]  # all sites work on the same types
    for atom in site.stretch.atoms:
        if atom.kind is Kind.NEW and (created := scope.meaning(atom).type):
            _require_alike(sources, atom, created, _constructors(created, atom), homes)
        elif atom.kind is Kind.CALL and atom.qualifier not in ("", "this"):
            if owner := scope.type(atom.qualifier).type:
                _require_qualified_alike(sources, template, atom, owner, homes)
        elif atom.kind is Kind.MEMBER:
            receiver = class_of(scope, chain_of(atom, site.stretch.code))
            if receiver and receiver.type:
                _require_alike(sources, atom, receiver.type, _members(sources, receiver.type, atom), homes)
            elif receiver is None:
                unfollowed.append(atom)
    _require_no_namesake(sources, unfollowed, homes)


def _require_qualified_alike(
    sources: Sources, template: Template, atom: Atom, owner: TypeFacts, homes: Sequence[Home]
) -> None:
    if not any(name.twins and atom in name.atoms for name in template.names):
        _require_alike(sources, atom, owner, _members(sources, owner, atom), homes)


def _require_alike(
    sources: Sources, atom: Atom, owner: TypeFacts, members: Sequence[Member], homes: Sequence[Home]
) -> None:
    """Each candidate is seen from all the places or from none, so the compiler chooses among the same ones."""
    seen = [{_can_select(sources, member, home) for home in homes} for member in members]
    if not all(is_visible(sources.project, owner, home) for home in homes):
        raise Refusal(Failed.REACH, f"`{owner.name}` cannot be reached from both places")
    if any(len(answers) > 1 for answers in seen) or (seen and {True} not in seen):
        raise Refusal(Failed.REACH, f"`{owner.name}.{atom.simple_name}` is not open to both places alike")
    is_own = any(home.facts in sources.project.hierarchy.lineage(owner) for home in homes)
    may_be_protected = is_own and atom.kind is Kind.MEMBER and not lombok.may_generate(owner, atom.text)
    if not members and (may_be_protected or b"AccessLevel" in sources.facts(owner.path).source):
        raise Refusal(Failed.REACH, f"`{owner.name}.{atom.simple_name}` is not known to be public")


def _can_select(sources: Sources, member: Member, home: Home) -> bool:
    if member.visibility == "protected" and not member.static:
        return member.owner.package == home.package
    return member.visibility == "public" or is_visible(sources.project, member, home)


def _is_seen_alike(sources: Sources, member: Member, homes: Sequence[Home]) -> bool:
    """A class that some site cannot see is the type of no receiver, since the code compiles there."""
    seen = [is_visible(sources.project, member.owner, each) for each in homes]
    if all(seen[:-1]) and not seen[-1]:
        return False
    return len({_can_select(sources, member, home) for home in homes}) == 1


def _constructors(created: TypeFacts, atom: Atom) -> list[Member]:
    return [each for each in created.methods if each.constructor and _fits(each, atom)]


def _members(sources: Sources, owner: TypeFacts, atom: Atom) -> list[Member]:
    lineage = sources.project.hierarchy.lineage(owner)
    named = [each for above in lineage for each in members_of(above) if each.name == atom.simple_name]
    return [each for each in named if _fits(each, atom)]


def _fits(member: Member, atom: Atom) -> bool:
    if isinstance(member, FieldFacts):
        return atom.kind is Kind.MEMBER and not atom.is_method
    return (
        member.takes(atom.arguments) if atom.arguments is not None else atom.kind is not Kind.MEMBER or atom.is_method
    )


def _require_no_namesake(sources: Sources, atoms: Sequence[Atom], homes: Sequence[Home]) -> None:
    """Where a receiver's type is unknown, nothing that only some of the places can see may have the member's name."""
    if not atoms:
        return
    files, names = sources.project.files, sorted({atom.text for atom in atoms})
    paths = {each.path for home in homes if home.facts for each in sources.project.hierarchy.lineage(home.facts)}
    if len({home.package for home in homes}) > 1:
        for home in homes:
            neighbours = _restricted_in_package(sources.project, home.package, folder_of(home.path))
            paths |= {path for path, restricted in neighbours.items() if not restricted.isdisjoint(names)}
    declared = (each for path in sorted(paths) if (facts := files.facts(path)) for each in facts.types)
    for member in (member for each in declared for member in members_of(each) if member.name in names):
        is_named = any(atom.text == member.name and _fits(member, atom) for atom in atoms)
        if is_named and not _is_seen_alike(sources, member, homes):
            raise Refusal(Failed.REACH, f"`{member.name}` may be `{member.owner.name}`'s, which not both places see")


@lru_cache(maxsize=32)
def _restricted_in_package(project: Project, package: str, own_folder: str) -> dict[str, set[str]]:
    contents = project.files.tree.read_all(project.files.in_package(package, own_folder))
    return {path: seemingly_restricted(content) for path, content in contents.items()}
