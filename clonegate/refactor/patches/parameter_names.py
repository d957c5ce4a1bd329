"""Names for the parameters that stand in for values, after what each value is and what it is used for."""

from collections.abc import Iterator

from clonegate.java.facts.type_names import element_of
from clonegate.java.rewriting.atoms import VALUES, Kind
from clonegate.java.rewriting.expressions import atoms_in, is_in_handler
from clonegate.java.rewriting.values import Use, use_of
from clonegate.java.roles import PRIMITIVES
from clonegate.refactor.patches.templates import Slot, Template
from clonegate.refactor.patches.words import (
    LINKS,
    LOGGING,
    VERBS,
    Words,
    camel,
    common_words,
    is_usable,
    noun_for,
    words_in,
)

_FIRST_ARGUMENTS = {
    method: name
    for name, methods in {
        "key": "get put remove containsKey getOrDefault getProperty getString getInt getBoolean has path",
        "name": "setParameter getParameter getAttribute setAttribute getHeader getMethod name",
        "prefix": "startsWith",
        "suffix": "endsWith",
        "separator": "split join joining",
        "format": "format printf formatted ofPattern",
        "regex": "matches compile replaceAll",
        "query": "prepareStatement createQuery createNativeQuery executeQuery",
        "index": "charAt substring",
        "expected": "assertEquals assertSame isEqualTo",
        "label": "append",
        "algorithm": "getInstance",
        "millis": "sleep",
    }.items()
    for method in methods.split()
}
_ANY_ARGUMENTS = {"min": "cap", "max": "floor", "orElse": "fallback", "getOrDefault": "fallback", "put": "value"}
_OPERANDS = {"*": "factor", "/": "divisor", "%": "modulus", "&": "mask", "|": "flags", "^": "mask"}
_LAST_RESORT = {"String": "text", "boolean": "enabled", "char": "symbol"}
_ORDINALS = "second third fourth fifth sixth seventh".split()


def parameter_names(template: Template, at: int) -> dict[Slot, str]:
    """For the slots in which the chosen site has a value, and not a variable."""
    site = template.sites[at]
    replaced = {position for slot in template.values for position in slot.positions}
    kept = [atom for position, atom in enumerate(site.stretch.atoms) if position not in replaced or atom.local]
    taken = {atom.text.partition(".")[0] for atom in kept if atom.kind in (*VALUES, Kind.LABEL) or atom.qualifier}
    names = {}
    for slot in (slot for slot in template.slots if not slot.atoms[at].local):
        wanted = [words for words in _candidates(template, slot, at) if words and is_usable(camel(words))]
        numbered = ([ordinal, *wanted[0]] for ordinal in _ORDINALS)
        names[slot] = next(name for name in map(camel, (*wanted, *numbered)) if name not in taken)
        taken.add(names[slot])
    return names


def _candidates(template: Template, slot: Slot, at: int) -> Iterator[Words]:
    if slot.function:
        yield from _for_function(template, slot, at)
        return
    written, atom = slot.types[at].written, slot.atoms[at]
    is_simple = written == "String" or written in PRIMITIVES
    yield from (words_in(each.text) for each in slot.atoms if each.local)
    names = [each.simple_name for each in slot.atoms if each.kind is Kind.NAME]
    common = [word for word in common_words(list(map(words_in, names))) if word not in ("default", "the", "f", "m")]
    is_enum_constant = atom.qualifier not in ("", "this") and not is_simple
    if len(set(names)) == 1 and names[0][0].islower():
        words = words_in(names[0])
        yield words[1:] if len(words) > 1 and len(words[0]) == 1 else words  # less a prefix such as `m_`
    named = [common] if len(camel(common)) > 2 and not is_enum_constant else []
    is_lopsided = is_simple and len(names) < len(slot.atoms)  # one constant's name may not suit the other's literal
    yield from [] if is_lopsided else named
    if not is_simple:
        yield words_in(element_of(written).rpartition(".")[2]) + ["array"] * ("[" in written)
    is_prose = all(each.kind is Kind.LITERAL and " " in each.text.strip('" ') for each in slot.atoms)
    is_path = not is_prose and any(each.kind is Kind.LITERAL and "/" in each.text for each in slot.atoms)
    for position in slot.positions:
        use = use_of(template.sites[at].stretch.atoms[position], written == "String")
        yield _declared_name(template, at, use)
        yield from named if use.kind != "argument" or not use.name.startswith(("set", "with")) else []
        yield from [["path"]] if is_path and use.name == "append" else _for_use(use, written, is_prose)
    yield from named
    if is_path:
        yield from (["path"], ["resource", "path"])
    if all(each.text.endswith(' "') for each in slot.atoms):
        yield ["prefix"]
    if all(each.text.startswith('"-') for each in slot.atoms):
        yield ["option"]
    yield ["message" if is_prose else _LAST_RESORT.get(written, "value")]


def _for_function(template: Template, slot: Slot, at: int) -> Iterator[Words]:
    written, codes = slot.types[at].written, [site.stretch.code for site in template.sites]
    inside = [atoms_in(atom, code) for atom, code in zip(slot.atoms, codes, strict=True)]
    names = [[a.simple_name for a in atoms if a.kind in (Kind.CALL, Kind.MEMBER, Kind.NAME)][-1:] for atoms in inside]
    common = common_words([words_in("".join(name)) for name in names])
    if written == "void":
        is_log = any(atom.simple_name in LOGGING for atom in inside[at] if atom.kind is Kind.MEMBER)
        yield ["on", "failure"] if is_in_handler(slot.atoms[at], codes[at]) else ["log", "action"] if is_log else []
        yield [*(word for word in common[:1] if word in VERBS), "action"]
    elif written == "boolean":
        yield ["condition"]
    else:
        use = use_of(slot.atoms[at], is_text=False)
        named = [word for word in common if word not in VERBS and word not in LINKS][-2:]
        noun = noun_for(use.name if use.kind == "stored" else camel(named), written) or ["value"]
        yield [*noun, "function" if slot.function and slot.function.parameters else "supplier"]


def _declared_name(template: Template, at: int, use: Use) -> Words:
    """What the method that takes the value calls it, if the repository has that method."""
    if use.kind == "created" and (created := template.scopes[at].type(use.name).type):
        methods = [each for each in created.methods if each.constructor]
    else:
        calls = (name.meanings[at] for name in template.names if name.atoms[at].simple_name == use.name)
        methods = [method for meaning in calls for method in meaning.methods if use.kind == "argument"]
    taking = {each.parameters[use.position] for each in methods if use.position < len(each.parameters)}
    names = {parameter.name for parameter in taking if "..." not in parameter.type and len(parameter.name) > 2}
    return words_in(names.pop()) if len(names) == 1 and not use.joined else []


def _for_use(use: Use, written: str, is_prose: bool) -> Iterator[Words]:
    subject = [word for word in words_in(use.name) if word not in ("get", "is")] if len(use.name) > 2 else []
    is_message = use.name in LOGGING or use.name.endswith(("Exception", "Error")) or is_prose
    if use.joined:
        part = {"first": "prefix", "middle": "label", "last": "suffix"}[use.joined]
        yield [*subject, part] if use.kind == "stored" else ["message", part] if is_message else [part]
    elif use.kind == "stored" and subject:
        yield from (subject, ["initial", *subject])
    elif is_message and written == "String" and (use.position == 0 or is_prose) and use.name not in _FIRST_ARGUMENTS:
        yield ["error", "message"] if use.kind == "created" else ["message"]
        yield [use.name if use.name in LOGGING else "failure", "message"]
    elif use.operator.startswith(("==", "!=")):
        compared = words_in(use.operator[2:].removeprefix("get")) if use.kind == "argument" else subject
        yield ["expected", *(compared if len(camel(compared)) > 2 else [])]
    elif use.kind == "operand":
        yield _for_operand(use, subject)
    elif use.kind == "argument":
        yield _for_argument(use, written)
    elif use.kind == "returned":
        yield ["fallback"]


def _for_operand(use: Use, subject: Words) -> Words:
    if use.operator in ("<", ">", "<=", ">="):
        return [*subject[-1:], "limit"]
    if use.operator in ("+", "-"):
        return ["offset" if use.position else "base" if use.operator == "+" else "target"]
    return [_OPERANDS.get(use.operator, "shift")]


def _for_argument(use: Use, written: str) -> Words:
    words = words_in(use.name)
    if use.name in _FIRST_ARGUMENTS and use.position == 0:
        return ["index" if use.name == "get" and written == "int" else _FIRST_ARGUMENTS[use.name]]
    if use.name in _ANY_ARGUMENTS:
        return [_ANY_ARGUMENTS[use.name]]
    if use.position == 0 and len(words) > 1 and words[0] in ("set", "with") and words[1:] != ["value"]:
        return words[1:]
    if use.position == 0 and written == "String" and len(words) > 1 and words[0] in ("get", "find", "lookup"):
        return [words[-1], "name"] if words[-1] != "name" else ["name"]
    return words if use.position == 0 and len(use.name) > 3 and words and words[0] not in VERBS else []
