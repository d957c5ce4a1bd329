"""Proves that stretches of code do the same, but for the values that a caller could pass."""

from collections.abc import Hashable, Sequence
from functools import partial

from clonegate.java.facts.declared import FieldFacts, Member, MethodFacts
from clonegate.java.rewriting.atoms import VALUES, Atom, Kind
from clonegate.java.rewriting.members import type_parameters_of
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.constants import are_equal_constants
from clonegate.refactor.patches.frameworks import acts_as_written
from clonegate.refactor.patches.functions import Function, parameters_of, result_type
from clonegate.refactor.patches.meanings import Meaning, Scope
from clonegate.refactor.patches.passing import value_type
from clonegate.refactor.patches.sources import Site, Sources
from clonegate.refactor.patches.start_up import can_be_used_from, is_inlined, is_quiet
from clonegate.refactor.patches.templates import Name, Slot, Template

MOST_VALUES = 3
_MOST_OWN_FIELDS = 2
_DEEPEST_HELPERS = 4
_NAMED = (Kind.NAME, Kind.TYPE, Kind.NEW, Kind.CALL, Kind.LABEL, Kind.THIS)
Assumed = frozenset[tuple[Member, ...]]


def match(sources: Sources, sites: Sequence[Site], assumed: Assumed = frozenset()) -> Template:
    require_one_shape(sites)
    template = Template(tuple(sites), tuple(Scope(sources.project, site.place) for site in sites))
    slots: dict[Hashable, Slot] = {}
    for position, atoms in enumerate(zip(*(site.stretch.atoms for site in sites), strict=True)):
        try:
            _match_atoms(sources, template, position, atoms, slots, assumed)
        except Refusal as refusal:
            refusal.offset = atoms[0].start
            raise
    template.slots = list(slots.values())
    _require_passable(sources, template)
    _require_one_result(template)
    return template


def _match_atoms(
    sources: Sources, template: Template, position: int, atoms: tuple[Atom, ...], slots: dict[Hashable, Slot],
    assumed: Assumed,
) -> None:  # fmt: skip
    if atoms[0].kind is Kind.EXPRESSION:
        function = _function(template, atoms)
        key = function, tuple(atom.text for atom in atoms)
        slots.setdefault(key, Slot(atoms, (function.result,) * len(atoms), function)).positions.append(position)
        return
    if atoms[0].kind not in (*VALUES, *_NAMED) or (
        any(a.local for a in atoms) and _is_declared_inside(template, atoms)
    ):
        return
    keys = tuple(map(_key, atoms, template.scopes))
    if name := _shared_name(sources, template, position, atoms, keys, assumed):
        template.names.append(name)
    elif len(set(keys)) > 1 or atoms[0].local:
        types = tuple(map(partial(value_type, sources), template.sites, template.scopes, atoms))
        if other := next((each for each in types if each.key != types[0].key), None):
            one = types[0].written
            texts = f"`{one}` in one and `{other.written}`" if one != other.written else "another type"
            raise Refusal(Failed.TYPES, f"`{_brief(atoms[0])}` is {texts} in the other")
        slots.setdefault(keys, Slot(atoms, types)).positions.append(position)


def _function(template: Template, atoms: tuple[Atom, ...]) -> Function:
    """Every site's lambda takes each local that any of them reads."""
    result = result_type(template.sites[0], template.scopes[0], atoms[0])
    read = [local for site, atom in zip(template.sites, atoms, strict=True) for local in parameters_of(site, atom)]
    columns = tuple(column for column in template.locals if not set(column).isdisjoint(read))
    is_result = any(site.outcome.result in column for site in template.sites for column in columns)
    if result is None or len(columns) > 2 or is_result or not set(read) <= {each for c in columns for each in c}:
        raise Refusal(Failed.LOGIC, f"`{_brief(atoms[0])}` cannot be passed as a lambda")
    return Function(result, columns)


def require_one_shape(sites: Sequence[Site]) -> None:
    first = sites[0].stretch.atoms
    for site in sites[1:]:
        pairs = zip(first, site.stretch.atoms, strict=False)
        difference = next(((one, other) for one, other in pairs if one.shape != other.shape), None)
        if difference is None and len(first) != len(site.stretch.atoms):
            raise Refusal(Failed.LOGIC, "one has statements that the other lacks")
        if difference:
            one, other = difference
            kinds = {one.kind, other.kind}
            types, calls = kinds <= {Kind.TYPE, Kind.NEW}, kinds <= {Kind.CALL, Kind.MEMBER}
            condition = Failed.TYPES if types else Failed.CALLS if calls else Failed.LOGIC
            line = one.line
            raise Refusal(
                condition, f"{sites[0].label} has `{_brief(one)}` on line {line} where the other has `{_brief(other)}`"
            )


def _brief(atom: Atom) -> str:
    return atom.text if len(atom.text) <= 40 and "\n" not in atom.text else f"{atom.text.splitlines()[0][:37]}..."


def _key(atom: Atom, scope: Scope) -> Hashable:
    return atom.local or (atom.text if atom.kind is Kind.LITERAL else (scope.meaning(atom).key,))


def _is_declared_inside(template: Template, atoms: tuple[Atom, ...]) -> bool:
    """Also pairs the locals off: each stands for one local of every other site, and for no other."""
    found = tuple(atom.local for atom in atoms if atom.local)
    inside = [
        a.local is not None and a.local.start >= s.stretch.start for a, s in zip(atoms, template.sites, strict=True)
    ]
    if (
        len(found) == len(atoms)
        and found not in template.locals
        and not any(one is other for known in template.locals for one, other in zip(known, found, strict=True))
    ):
        template.locals.append(found)
    paired = found in template.locals and len(set(inside)) == 1
    if not paired and (len(found) == len(atoms) or any(inside)):
        raise Refusal(Failed.LOGIC, f"`{atoms[0].text}` on line {atoms[0].line} has no counterpart")
    if atoms[0].enclosed and len({atom.text for atom in atoms}) > 1:
        raise Refusal(Failed.NAME, f"`{atoms[0].text}` has another name inside an anonymous class")
    return all(inside)


def _shared_name(
    sources: Sources, template: Template, position: int, atoms: tuple[Atom, ...], keys: tuple[Hashable, ...],
    assumed: Assumed,
) -> Name | None:  # fmt: skip
    if any(atom.kind not in _NAMED for atom in atoms):
        return _spelled_out(template, position, atoms)
    meanings = tuple(scope.meaning(atom) for atom, scope in zip(atoms, template.scopes, strict=True))
    if len(set(keys)) == 1:
        return Name(position, atoms, meanings)
    fields = tuple(meaning.field for meaning in meanings if meaning.field)
    if len(fields) == len(atoms) and _are_interchangeable(sources, template, position, fields):
        return Name(position, atoms, meanings, fields)
    if atoms[0].kind is Kind.NAME:
        return None
    if atoms[0].kind is Kind.THIS:
        raise Refusal(Failed.INSTANCE, f"`{atoms[0].text}` is an object of another class in each")
    if atoms[0].kind is not Kind.CALL:
        raise Refusal(Failed.TYPES, f"`{atoms[0].text}` may not be the same in each")
    helpers = tuple(meaning.methods[0] for meaning in meanings if len(meaning.methods) == 1)
    try:
        if len(helpers) == len(atoms) and len(assumed) < _DEEPEST_HELPERS:
            return Name(position, atoms, meanings, helpers, _twin_helpers(sources, template, helpers, assumed))
    except Refusal:
        pass
    if any(meaning.sort == "unknown" for meaning in meanings):
        raise Refusal(Failed.CALLS, f"`{atoms[0].text}` may be another method in each: clonegate cannot tell")
    raise Refusal(Failed.CALLS, f"`{atoms[0].text}` is another method in each, and may do something else")


def _are_interchangeable(sources: Sources, template: Template, position: int, fields: Sequence[FieldFacts]) -> bool:
    if not are_equal_constants(sources, fields):
        return False
    is_told_apart = _is_used_by_identity(template.sites[0], position) and not is_inlined(sources, fields[0])
    users = (site.owner for site in template.sites)
    return not is_told_apart and all(map(partial(can_be_used_from, sources), fields, users))


def _is_used_by_identity(site: Site, position: int) -> bool:
    keyword, before, _, after = (site.stretch.atoms[at].text for at in range(position - 2, position + 2))
    return keyword == "synchronized" or (after != "." and not {before, after}.isdisjoint(("==", "!=")))


def _spelled_out(template: Template, position: int, atoms: tuple[Atom, ...]) -> Name | None:
    """Some have a constant where the others have its very value."""
    literals = {(atom.text, atom.literal_type) for atom in atoms if atom.kind is Kind.LITERAL}
    named = [(atom, scope) for atom, scope in zip(atoms, template.scopes, strict=True) if atom.kind is not Kind.LITERAL]
    if len(literals) != 1 or not named or any(atom.kind is not Kind.NAME for atom, _ in named):
        return None
    constants = [scope.meaning(atom).field for atom, scope in named]
    if not all(each and each.constant and {(each.initializer, each.type)} == literals for each in constants):
        return None
    meanings = tuple(
        Meaning("foreign", "") if atom.kind is Kind.LITERAL else scope.meaning(atom)
        for atom, scope in zip(atoms, template.scopes, strict=True)
    )
    return Name(position, atoms, meanings, tuple(filter(None, (each.field or constants[0] for each in meanings))))


def _twin_helpers(
    sources: Sources, caller: Template, helpers: tuple[MethodFacts, ...], assumed: Assumed
) -> Template | None:
    """Each site calls a method of its own, but these are the same and use no state."""
    for helper, site in zip(helpers, caller.sites, strict=True):
        is_fixed = helper.static or helper.visibility == "private"
        is_started = helper.owner is site.owner or is_quiet(sources, helper.owner)
        if not (is_fixed and is_started and acts_as_written(sources, helper)):
            raise Refusal(Failed.CALLS, "")
    if helpers in assumed:
        return None
    template = match(sources, [sources.body(helper) for helper in helpers], assumed | {helpers})
    if not (template.in_one_order() and template.declares_one_list_of_exceptions) or template.needs_instance:
        raise Refusal(Failed.CALLS, "")
    return template


def _require_passable(sources: Sources, template: Template) -> None:
    for slot in template.slots:
        for at, (site, atom) in enumerate(zip(template.sites, slot.atoms, strict=True)):
            if slot.is_value and atom.local in site.stretch.assigned:
                raise Refusal(Failed.LOGIC, f"only {site.label} assigns `{atom.text}`")
            if atom.local and sum(other.atoms[at].local is atom.local for other in template.slots) > 1:
                raise Refusal(Failed.LOGIC, f"`{atom.text}` stands for different things in the other")
    # Each class's own logger or service is passed too, but is no difference to a reader.
    differing = [slot for slot in template.values if slot.function or len({atom.text for atom in slot.atoms}) > 1]
    if len(differing) > MOST_VALUES or len(template.values) > MOST_VALUES + _MOST_OWN_FIELDS:
        count = len(template.values)
        raise Refusal(Failed.TOO_MANY_VALUES, f"they differ in {count} values, and a helper takes three")
    for site in template.sites:
        patterns = (atom.local for atom in site.stretch.atoms if atom.local and atom.local.origin == "pattern")
        for local in patterns:  # its scope depends on the flow of control, which is not followed
            if local and isinstance(sources.project.names.field(local.name, site.place).target, FieldFacts):
                raise Refusal(Failed.NAME, f"`{local.name}` is both a field and a pattern's variable")
    for name in template.names:
        if name.atoms[0].assigned and any(each.field and "final" in each.field.modifiers for each in name.meanings):
            raise Refusal(Failed.KIND, f"only a constructor can assign the final `{name.atoms[0].text}`")
    if template.is_generic:
        declared = (type_parameters_of(site.stretch.code) for site in template.sites)
        if len(set(map(Scope.type_key, template.scopes, declared))) > 1:
            raise Refusal(Failed.TYPES, "their type parameters differ")


def _require_one_result(template: Template) -> None:
    """A site that needs no result may ignore the one that the others need."""
    sites = list(enumerate(template.sites))
    giving = [(at, site) for at, site in sites if site.outcome.form != "statement"]
    if len({template.scopes[at].type_key(site.outcome.type) for at, site in giving}) > 1:
        raise Refusal(Failed.TYPES, "their results have different types")
    returned = [
        (at, site.outcome.result) for at, site in giving if site.outcome.result and not site.stretch.ends_in_result
    ]
    if returned:
        at, result = returned[0]
        column = next((column for column in template.locals if column[at] is result), ())
        if not column or any(site.outcome.result is not column[at] for at, site in giving):
            raise Refusal(Failed.LOGIC, "each sets another variable for the code after it")
