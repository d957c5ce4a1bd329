"""Advice for a copy that a call to its match could replace."""

from clonegate.java.comparing.contrast import Difference
from clonegate.java.facts.annotations import INERT, annotations_from_class
from clonegate.java.facts.declared import VISIBILITIES, MethodFacts
from clonegate.java.facts.type_names import erased
from clonegate.project.names import parameter_types
from clonegate.project.reach import reachable_from
from clonegate.records.advice import Advice
from clonegate.refactor.needs import needs_of
from clonegate.refactor.pairs import Pair
from clonegate.refactor.wording import code, listed, module_name, type_name

# Any other annotation may make a method a test, an endpoint or a transaction, and no helper.
_INERT = INERT | {"NonNull"}  # which Lombok turns into a check, so no patch may rely on it
_LEVELS = {"package": "package-private", "protected": "protected", "public": "public"}


def call_advice(pair: Pair) -> Advice | None:
    """The other side must be a whole method, or all of its body."""
    target = pair.there.facts
    arguments = _arguments(pair, target) if target and is_helper(target) else None
    if target is None or arguments is None or pair.other_helpers or pair.unlike_types or not _may_throw(pair, target):
        return None
    if not _gives_what_is_needed(pair) or not (way := way_to_call(pair)):
        return None
    widening, invoked = way
    replacing = _replacement(pair, target, f"{invoked}({', '.join(arguments)})")
    replacing += "" if widening else _why(pair, target)
    if not pair.is_one_class and needs_of([pair], target.owner, inherited=True).loggers:
        replacing += f"; it then logs through the logger of {code(type_name(target.owner))}"
    return Advice("widen", f"{widening}, then {replacing}") if widening else Advice("call", replacing)


def way_to_call(pair: Pair) -> tuple[str, str] | None:
    """What must be widened first, if anything, and what stands before the arguments."""
    target = pair.there.facts
    if not (target and is_helper(target) and (invoked := _invocation(pair, target))):
        return None
    made_static = not target.static and invoked.startswith(f"{type_name(target.owner)}.")
    if reachable_from(pair.project, pair.here.method.place, target) and not made_static:
        return "", invoked
    widening = _widening(pair, target, made_static)
    return (widening, invoked) if widening else None


def is_helper(target: MethodFacts) -> bool:
    if annotations_from_class(target):
        return False
    return not target.deprecated and _INERT.issuperset(target.annotations) and "synchronized" not in target.modifiers


def _why(pair: Pair, target: MethodFacts) -> str:
    own, other = pair.here.source_set.module, pair.there.source_set.module
    if own == other or not (own.name and other.name):
        return ""
    return f": it is {_LEVELS.get(target.visibility)}, and {own.name} depends on {other.name}"


def _invocation(pair: Pair, target: MethodFacts) -> str | None:
    """What stands before the arguments. None if there is no object to call it on, or it would use another's state."""
    here, owner = pair.here, target.owner
    if target.constructor or (here.facts and here.facts.constructor and not here.span):
        return "this" if target.constructor and here.owner is owner and not here.span else None
    inherited = not here.static and pair.project.hierarchy.is_subtype(here.owner, owner)
    if not pair.is_one_class and (needs_of([pair], owner, bool(inherited)).an_object or _calls_super(pair)):
        return None
    if inherited and not target.static:
        names, parent = pair.project.names, pair.project.hierarchy.superclass(here.owner)
        if target.visibility == "private" or target in (names.methods_of(here.owner, target.name).target or ()):
            return target.name
        above = names.methods_of(parent.target, target.name).target if parent and parent.target else None
        return f"super.{target.name}" if target in (above or ()) else None  # a plain call would reach the override
    if owner is here.owner and target.static:
        return target.name
    if any(around.local for around in owner.enclosing):
        return None
    # A class of the same simple name cannot be imported.
    is_namesake = owner.enclosing[-1].name == here.owner.enclosing[-1].name and owner.path != here.owner.path
    if target.static:
        return f"{owner.qualified_name if is_namesake else type_name(owner)}.{target.name}"
    if _can_be_static(pair, target) and not is_namesake:
        return f"{type_name(owner)}.{target.name}"
    return _through_a_field(pair, target)


def _calls_super(pair: Pair) -> bool:
    """`super` means another class in each."""
    return any(call.receiver == "super" for call in pair.there.uses.calls)


def _through_a_field(pair: Pair, target: MethodFacts) -> str | None:
    for field in pair.here.owner.fields:
        at_hand = (field.static or not pair.here.static) and "[" not in field.type
        if at_hand and pair.project.names.type(field.type, field.place).target is target.owner:
            return f"{field.name}.{target.name}"
    return None


def _can_be_static(pair: Pair, target: MethodFacts) -> bool:
    """Only a private method surely overrides nothing, and is overridden by nothing."""
    helpers = (each for answer in pair.there.helpers.values() for each in answer.target or ())
    generic = any(name in target.owner.type_parameters for name in pair.there.uses.types)
    plain = target.owner.in_static_context and not generic and all(each.static for each in helpers)
    return target.visibility == "private" and plain


def _overrides(pair: Pair, target: MethodFacts) -> bool:
    own = pair.here.facts
    if own is None or target.owner not in pair.project.hierarchy.ancestors(own.owner):
        return False
    return own.name == target.name and parameter_types(own) == parameter_types(target)


def _arguments(pair: Pair, target: MethodFacts) -> list[str] | None:
    """None unless every difference is a value that the match takes as a parameter."""
    given = {theirs: own for theirs, own in pair.contrast.names.items() if own in pair.shared_locals}
    names = [parameter.name for parameter in target.parameters]
    if any(each.kind != "value" and each.there not in names for each in pair.differences):
        return None
    for difference in (each for each in pair.differences if each.there in names or not pair.has_one_value(each)):
        if (
            not _is_passed(difference, pair, names)
            or given.setdefault(difference.there, difference.here) != difference.here
        ):
            return None
    arguments = [given.get(name) or pair.contrast.names.get(name, "") for name in names]
    return arguments if all(arguments) else None


def _is_passed(difference: Difference, pair: Pair, parameters: list[str]) -> bool:
    if difference.there not in parameters or difference.inner:
        return False
    assigned = difference.here.removeprefix("this.") in pair.here.assigned_fields
    return difference.early or (difference.kind == "value" and difference.here not in pair.here.locals and not assigned)


def _gives_what_is_needed(pair: Pair) -> bool:
    """A pasted body may have lost its last `return`, whose value must then be all that later code reads."""
    flow = pair.here.flow
    returned = [pair.contrast.names.get(name) for name in pair.there.flow.gives if pair.there.flow.only_returned]
    return not flow.exits and (not flow.gives or list(flow.gives) == returned)


def _may_throw(pair: Pair, target: MethodFacts) -> bool:
    declared = set(map(erased, pair.here.facts.throws)) if pair.here.facts else set()
    return bool(declared & {"Exception", "Throwable"}) or declared.issuperset(map(erased, target.throws))


def _replacement(pair: Pair, target: MethodFacts, call: str) -> str:
    here = pair.here
    if here.span:
        result = f", which gives {listed(map(code, here.flow.gives))}" if here.flow.gives else ""
        return f"replace lines {here.part.start_line}-{here.part.end_line} by a call to {code(call)}{result}"
    if here.facts and _overrides(pair, target) and _adds_nothing(here.facts, target):
        return f"delete this copy, which leaves the inherited {code(f'{type_name(target.owner)}.{target.name}')}"
    if here.facts and here.facts.visibility == "private" and not here.facts.constructor and is_helper(here.facts):
        return f"call {code(call)} in place of this copy, and delete it"
    return f"replace the body by a call to {code(call)}"


def _adds_nothing(override: MethodFacts, target: MethodFacts) -> bool:
    widens = VISIBILITIES.index(override.visibility) > VISIBILITIES.index(target.visibility)
    return is_helper(override) and not widens and not target.static


def _widening(pair: Pair, target: MethodFacts, made_static: bool) -> str | None:
    access, place = pair.project.access, pair.here.method.place
    if not access.to_package_of(target.owner, place[0]) or (pair.here.owner.package and not target.owner.package):
        return None
    inherited = pair.project.hierarchy.is_subtype(pair.here.owner, target.owner)
    steps = []
    for declared in (*reversed([] if inherited else target.owner.enclosing), target):
        least = access.least_visibility(declared, place)
        least = "public" if least == "protected" and not inherited else least
        changes = [_LEVELS[least]] if VISIBILITIES.index(least) > VISIBILITIES.index(declared.visibility) else []
        if declared is target:
            changes += ["static"] * made_static
        name = type_name(target.owner) + f".{target.name}" if declared is target else declared.name
        steps += [f"{code(name)} {' and '.join(changes)}"] if changes else []
    other_module = pair.here.source_set.module != pair.there.source_set.module
    where = f" in {module_name(pair.there.source_set)}" if other_module else ""
    return f"make {listed(steps)}{where}" if steps else None
