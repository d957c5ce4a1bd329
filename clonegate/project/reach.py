"""Whether one method could call another as things stand."""

from clonegate.java.facts.declared import MethodFacts, Place, TypeFacts
from clonegate.project.answers import all_of
from clonegate.project.project import Project
from clonegate.records.methods import Method


def reachable(project: Project, method: Method, match: Method) -> bool | None:
    """None if that is unknown. An instance method of another class is reachable if an object of that class would do."""
    if match.kind in ("initializer", "lambda"):
        return False
    target = project.files.method_at(match.place)
    return reachable_from(project, method.place, target) if target else None


def reachable_from(project: Project, place: Place, target: MethodFacts) -> bool | None:
    here = project.files.type_at(place)
    if here is None:
        return None
    if not target.constructor:
        return project.access.to_member(target, place)
    owner = target.owner
    caller = project.files.method_at(place)
    parent = project.hierarchy.superclass(here)
    if caller and caller.constructor and (owner is here or (parent and parent.target is owner)):
        return project.access.to_member(target, place)  # as `this(...)` or `super(...)`
    if not _can_be_created(owner) or (target.visibility == "protected" and owner.package != here.package):
        return False
    return all_of([project.access.to_member(target, place), project.access.to_type(owner, place)])


def _can_be_created(owner: TypeFacts) -> bool:
    return owner.kind != "enum" and "abstract" not in owner.modifiers
