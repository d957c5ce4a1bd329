"""The type of an expression, as far as the declarations in the repository give it."""

from collections.abc import Sequence

from clonegate.java.facts.declared import MethodFacts, TypeFacts
from clonegate.java.rewriting.values import Chain
from clonegate.project.project import Project
from clonegate.project.sides import Written
from clonegate.refactor.patches import lombok
from clonegate.refactor.patches.meanings import Meaning, Scope

# Whatever is selected from these is of a type outside the repository again.
_SELF_CONTAINED = ("java.lang.String", "java.lang.StringBuilder", "java.lang.StringBuffer", "java.math.BigDecimal")
_OUTSIDE = Meaning("type", "")


def type_of(scope: Scope, chain: Chain | None) -> Written | None:
    found, steps = _followed(scope, chain)
    return None if steps else found


def class_of(scope: Scope, chain: Chain | None) -> Meaning | None:
    """Without its type arguments. One outside the repository may have no name."""
    found, steps = _followed(scope, chain)
    if found is None:
        is_logger = chain and any(lombok.logger_type(each, chain.name) for each in scope.owner.enclosing)
        return _OUTSIDE if chain and is_logger and not chain.steps else None
    if found[0].endswith(("]", "...")):
        return None if steps else _OUTSIDE
    meaning = Scope(scope.project, found[1]).type(found[0])
    if steps:
        return _OUTSIDE if meaning.key in _SELF_CONTAINED and all(name != "transform" for name, _ in steps) else None
    return meaning if meaning.sort == "type" else None


def _followed(scope: Scope, chain: Chain | None) -> tuple[Written | None, list[tuple[str, int | None]]]:
    """The last type that is known, and the steps that are left from there."""
    if chain is None:
        return None, []
    project, steps = scope.project, list(chain.steps)
    found: Written | None = chain.type, scope.place
    if chain.name:
        field = project.names.field(chain.name, scope.place).target
        is_type = chain.name[0].isupper() and scope.type(chain.name).sort == "type" and steps
        found = (field.type, field.place) if field else (chain.name, scope.place) if is_type else None
    elif not chain.type:
        name, arguments = steps.pop(0)
        found = _result(project.names.methods(name, scope.place).target or (), arguments or 0)
    while found and steps and not found[0].endswith(("]", "...")):
        owner = project.names.type(*found).target
        if owner is None or (selected := _selected(project, owner, *steps[0])) is None:
            break
        found, steps = selected, steps[1:]
    return found, steps


def _selected(project: Project, owner: TypeFacts, name: str, arguments: int | None) -> Written | None:
    if arguments is None:
        field = project.names.field_of(owner, name).target
    elif overloads := project.names.methods_of(owner, name).target:
        return _result(overloads, arguments)
    else:
        lineage = [] if arguments else project.hierarchy.lineage(owner)
        field = next(filter(None, (lombok.field_read_by(each, name) for each in lineage)), None)
    return (field.type, field.place) if field else None


def _result(overloads: Sequence[MethodFacts], arguments: int) -> Written | None:
    fitting = [method for method in overloads if method.takes(arguments)]
    is_one = len({(method.return_type, method.path) for method in fitting}) == 1
    return (fitting[0].return_type, fitting[0].place) if is_one else None
