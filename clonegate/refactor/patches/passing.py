"""Whether a value in which the copies differ may be read at the call, and passed as an argument."""

from collections.abc import Hashable
from typing import NamedTuple

from clonegate.java.facts.declared import FieldFacts, Place
from clonegate.java.facts.type_names import is_constant_type
from clonegate.java.rewriting.atoms import Atom, Kind
from clonegate.java.rewriting.mentions import assignments_after_construction
from clonegate.java.rewriting.values import is_in_lambda, is_read_before_any_effect, needs_a_constant
from clonegate.java.roles import PRIMITIVES
from clonegate.refactor.patches import lombok
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.meanings import Meaning, Scope
from clonegate.refactor.patches.sources import Site, Sources
from clonegate.refactor.patches.start_up import can_be_used_from, may_be_unset

# The JDK's holders of constants of one type. No other constant from outside the repository has a known type.
_CONSTANT_TYPES = {
    **{
        name: name
        for name in """java.util.concurrent.TimeUnit java.time.temporal.ChronoUnit java.time.temporal.ChronoField
        java.time.DayOfWeek java.time.Month java.math.RoundingMode java.util.logging.Level""".split()
    },
    "java.nio.charset.StandardCharsets": "java.nio.charset.Charset",
    "java.util.Calendar": "int",
    "java.sql.Types": "int",
}
_INJECTING = frozenset(("Autowired", "Inject", "Resource", "Value", "PersistenceContext"))


class ValueType(NamedTuple):
    written: str
    place: Place | None  # where it was written; None for a qualified name or a primitive type
    key: Hashable


def value_type(sources: Sources, site: Site, scope: Scope, atom: Atom) -> ValueType:
    """Of one side of a difference, or of a variable that the code takes from its method."""
    if atom.enclosed and not atom.local:
        raise Refusal(Failed.VALUE, f"`{atom.text}` differs inside an anonymous class")
    if atom.local:
        return ValueType(atom.local.type, site.place, scope.type_key(atom.local.type))
    meaning = scope.meaning(atom) if atom.kind is Kind.NAME else None
    found = _declared_type(sources, atom, meaning) if meaning else _known_type(atom.literal_type)
    field = meaning and meaning.field
    if atom.assigned:
        raise Refusal(Failed.INSTANCE, f"{site.label} assigns its own `{atom.text}`")
    if field:
        _require_same_when_read_early(sources, site, atom, field)
    may_be_constant = not field or ("final" in field.modifiers and field.initializer is not None)
    if may_be_constant and is_constant_type(found.written) and needs_a_constant(atom, found.written, site.stretch.code):
        raise Refusal(Failed.VALUE, f"`{atom.text}` differs where the compiler may rely on a constant")
    return found


def _declared_type(sources: Sources, atom: Atom, meaning: Meaning) -> ValueType:
    if field := meaning.field:
        scope = Scope(sources.project, field.place)
        return ValueType(field.type, field.place, scope.type_key(field.type))
    if meaning.sort == "logger":
        return _known_type(meaning.name)
    if meaning.sort == "type":
        raise Refusal(Failed.TYPES, f"`{atom.text}` is another type in each")
    if meaning.sort == "foreign" and (known := _CONSTANT_TYPES.get(str(meaning.key).rpartition(".")[0])):
        return _known_type(known)
    raise Refusal(Failed.VALUE, f"`{atom.text}` differs, and its declaration is not in the repository")


def _known_type(name: str) -> ValueType:
    qualified = "java.lang.String" if name == "String" else name
    return ValueType(name, None, ("T", (qualified,)))


def _require_same_when_read_early(sources: Sources, site: Site, atom: Atom, field: FieldFacts) -> None:
    if field.static and not can_be_used_from(sources, field, site.owner):
        raise Refusal(Failed.START_UP, f"reading `{atom.text}` earlier could initialize `{field.owner.name}` earlier")
    if is_in_lambda(atom, site.stretch) and may_be_unset(sources, site, field):
        raise Refusal(Failed.INSTANCE, f"a lambda reads `{atom.text}`, which may be set only after the lambda is made")
    if "final" in field.modifiers:
        return
    is_set_once = not site.method.constructor and _is_set_once(sources, field)
    # Naming a class may initialize it, and that may change a static field.
    earlier = (each.kind for each in site.stretch.atoms if each.end <= atom.start and each.text != atom.text)
    is_first = not (field.static and {Kind.NAME, Kind.NEW}.intersection(earlier))
    if "volatile" in field.modifiers or not (
        is_set_once or (is_first and is_read_before_any_effect(atom, site.stretch))
    ):
        raise Refusal(Failed.INSTANCE, f"`{atom.text}` is another field in each, and can change while the code runs")


def _is_set_once(sources: Sources, field: FieldFacts) -> bool:
    """By a constructor, or by a framework that injects it: no production code sets it later."""
    is_injected = not _INJECTING.isdisjoint(field.annotations)
    if lombok.has_setter(field) or not (field.visibility == "private" or is_injected):
        return False
    if field.visibility != "private" and sources.is_used_elsewhere(field.name, field.path):
        return False
    if sources.may_be_searched_for(field):
        return False
    offsets = assignments_after_construction(sources.file(field.path), field)
    setters = {sources.facts(field.path).method_at(offset) for offset in offsets}
    setter = f"set{field.name[0].upper()}{field.name[1:]}"
    if any(each is None or each.name != setter or each.static for each in setters):
        return False
    collaborator = Scope(sources.project, field.place).type(field.type)
    is_data = field.type in PRIMITIVES or str(collaborator.key).startswith("java.")
    is_called = len(sources.file(field.path).offsets_of(setter)) > 1
    return not setters or not (is_data or is_called or sources.is_used_elsewhere(setter, field.path))
