"""Whether the language and the build let code at a place use a type or a member."""

from clonegate.java.facts.declared import VISIBILITIES, Declaration, Member, Place, TypeFacts, Visibility
from clonegate.project.answers import all_of, any_of
from clonegate.project.files import Files
from clonegate.project.hierarchy import Hierarchy
from clonegate.project.modules import Modules


class Access:
    def __init__(self, files: Files, modules: Modules, hierarchy: Hierarchy) -> None:
        self._files = files
        self._modules = modules
        self._hierarchy = hierarchy

    def to_type(self, facts: TypeFacts, place: Place) -> bool | None:
        """Whether it can be named there."""
        here = self._files.type_at(place)
        if here is None:
            return None
        if here.package and not facts.package:  # nothing can be imported from the unnamed package
            return False
        visible = all_of(self._is_nameable(around, here, place) for around in facts.enclosing)
        return visible and self.to_package_of(facts, place[0]) if visible is not None else None

    def to_member(self, member: Member, place: Place) -> bool | None:
        """For an instance member, given an object of its class; if it is protected, of the class at that place."""
        here = self._files.type_at(place)
        if here is None:
            return None
        visible = self._allows(member.visibility, member.owner, here)
        if visible is False:
            return False
        inherited = any(self._hierarchy.is_subtype(around, member.owner) for around in here.enclosing)
        return all_of([visible, inherited or self.to_type(member.owner, place)])

    def to_package_of(self, facts: TypeFacts, path: str) -> bool | None:
        return self._modules.exports(facts.path, facts.package, path) and self._modules.can_see(path, facts.path)

    def least_visibility(self, member: Declaration, place: Place) -> Visibility:
        """That a member or a nested type would need, to be used there."""
        here, owner = self._files.type_at(place), self._files.type_at(member.place)
        if isinstance(member, TypeFacts):
            owner = member.outer or member
        if here is None or owner is None:
            return "public"
        return next(level for level in VISIBILITIES if self._allows(level, owner, here))

    def _is_nameable(self, facts: TypeFacts, here: TypeFacts, place: Place) -> bool | None:
        if facts.local:
            method = self._files.method_at((facts.path, facts.start_byte - 1))
            in_scope = method is not None and method.holds(place) and facts.start_byte <= place[1]
            return facts.holds(place) or (in_scope and bool(facts.name) and None)
        return self._allows(facts.visibility, facts.outer or facts, here)

    def _allows(self, visibility: Visibility, owner: TypeFacts, here: TypeFacts) -> bool | None:
        if visibility == "private":
            return here.enclosing[-1] is owner.enclosing[-1]
        if visibility == "public" or here.package == owner.package:
            return True
        return visibility == "protected" and any_of(self._hierarchy.is_subtype(each, owner) for each in here.enclosing)
