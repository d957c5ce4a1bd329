"""Names for the parameters that stand in for values, after what each value is and what it is used for."""

from collections.abc import Iterator

from clonegate.java.facts.type_names import element_of, is_constant_type
from clonegate.java.rewriting.atoms import Kind
from clonegate.java.rewriting.expressions import atoms_in, is_in_handler
from clonegate.java.rewriting.values import Use, use_of
from clonegate.refactor.patches.local_names import names_in_use, neutral_names
from clonegate.refactor.patches.templates import Slot, Template
from clonegate.refactor.patches.words import (
    LINKS,
    LOGGING,
    VERBS,
    Suggestion,
    Words,
    best_first,
    camel,
    common_words,
    evident,
    guessed,
    noun_for,
    singular,
    words_in,
)

_FIRST_ARGUMENTS = {
    method: name
    for name, methods in {
        "key": "get put remove containsKey getOrDefault getProperty getString getInt getBoolean has path",
        "name": "setParameter getParameter getAttribute setAttribute getHeader getMethod getField getenv name",
        "prefix": "startsWith",
        "suffix": "endsWith",
        "separator": "split join joining",
        "format": "format printf formatted ofPattern",
        "regex": "matches compile replaceAll",
        "sql": "prepareStatement createNativeQuery executeQuery executeUpdate",
        "query": "createQuery",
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
_TEXTS = frozenset(
    """key name path dir file prefix suffix url uri type format pattern regex id message header sql query property
    param topic table template""".split()
)
_NUMBERS = frozenset(
    "size length count limit max min timeout interval delay ms millis seconds port index rate width height".split()
)
_KINDS = [[word] for word in "code type status state kind level mode key name".split()]  # as in `RequestCode.PING`
_SAYING_NOTHING = ("value", "val", "str", "obj", "arg", "string", "object", "param")
_ORDINALS = "second third fourth fifth sixth seventh".split()


def parameter_names(template: Template, at: int) -> dict[Slot, Suggestion]:
    """For the slots in which the chosen site has a value, and not a variable."""
    taken, names = names_in_use(template, at) | set(neutral_names(template, at).values()), {}
    for slot in (slot for slot in template.slots if not slot.atoms[at].local):
        wanted = best_first(_candidates(template, slot, at))
        numbered = (guessed([ordinal, *words_in(wanted[0].name)]) for ordinal in _ORDINALS)
        names[slot] = next(each for each in (*wanted, *numbered) if each.name not in taken)
        taken.add(names[slot].name)
    return names


def _from_value_names(slot: Slot, written: str) -> Iterator[Suggestion]:
    """From the names of the fields and constants that are passed, and of their class."""
    is_simple, atom = is_constant_type(written), slot.atoms[-1]
    holders = {each.qualifier.rpartition(".")[2] for each in slot.atoms}
    if is_simple and len(holders) == 1 and words_in(holder := holders.pop())[-1:] in _KINDS:
        yield evident(words_in(holder))
    lists = [words_in(each.simple_name) for each in slot.atoms if each.kind is Kind.NAME]
    common = [word for word in common_words(lists) if word not in ("default", "the", "f", "m", "get")]
    is_enum_constant = atom.qualifier not in ("", "this") and not is_simple
    if len(camel(common)) > 2 and not is_enum_constant:
        # One constant's name may not suit the other's literal, and may say what it is the key or the code of.
        nouns = {words[-1] for words in lists if words}
        is_constant = is_simple and atom.simple_name.isupper()
        is_what_it_says = not is_constant or nouns <= (_TEXTS if written == "String" else _NUMBERS)
        yield Suggestion(camel(common), len(lists) == len(slot.atoms) and len(nouns) == 1 and is_what_it_says)


def _candidates(template: Template, slot: Slot, at: int) -> Iterator[Suggestion]:
    if slot.function:
        yield from map(guessed, _for_function(template, slot, at))
        return
    written = slot.types[at].written
    yield from (evident(words_in(each.text)) for each in slot.atoms if each.local)
    yield from _from_value_names(slot, written)
    if not is_constant_type(written):
        yield evident(words_in(element_of(written).rpartition(".")[2]) + ["array"] * ("[" in written))
    texts = [each.text for each in slot.atoms if each.kind is Kind.LITERAL]
    is_prose = len(texts) == len(slot.atoms) and all(" " in text.strip('" ') for text in texts)
    is_path = not is_prose and any("/" in text for text in texts)
    is_pattern = any(mark in text for text in texts for mark in ("{}", "{0}", "%s", "%d"))
    for position in slot.positions:
        use = use_of(template.sites[at].stretch.atoms[position], written == "String")
        found = [evident(_declared_name(template, at, use)), *_for_use(use, written, is_prose)]
        found = [evident(["path"])] if is_path and (use.name == "append" or use.joined) else found
        has_other_uses = len(slot.positions) > 1 and use.operator.startswith(("==", "!="))
        yield from (each._replace(evident=False) if is_pattern or has_other_uses else each for each in found)
    yield from _from_method_names(template, slot)
    if is_path:
        is_rooted = all(text.startswith('"/') for text in texts)
        yield from (Suggestion("path", is_rooted), guessed(["resource", "path"]))
    if all(each.text.endswith(' "') for each in slot.atoms):
        yield guessed(["prefix"])
    if all(each.text.startswith('"-') for each in slot.atoms):
        yield guessed(["option"])
    yield guessed(["message" if is_prose else _LAST_RESORT.get(written, "value")])


def _from_method_names(template: Template, slot: Slot) -> Iterator[Suggestion]:
    """`"OPEN"` in `findOpenOrders` and `"SHIPPED"` in `findShippedOrders` are each an order's type."""
    lists = [[word.lower() for word in words_in(site.method.name)] for site in template.sites]
    common = common_words(lists)
    for words, atom in zip(lists, slot.atoms, strict=True):
        said = [word.lower() for word in words_in(atom.text if atom.kind is Kind.LITERAL else atom.simple_name)]
        if not said or said != [word for word in words if word not in common]:
            return
    yield evident([*singular([word for word in common[1:] if word not in LINKS][-1:]), "type"])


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
    names = {parameter.name for parameter in taking if "..." not in parameter.type}
    is_telling = len(names) == 1 and not use.joined and len(min(names)) > 2 and min(names) not in _SAYING_NOTHING
    return words_in(names.pop()) if is_telling else []


def _for_use(use: Use, written: str, is_prose: bool) -> Iterator[Suggestion]:
    subject = [word for word in words_in(use.name) if word not in ("get", "is")] if len(use.name) > 2 else []
    is_message = use.name in LOGGING or use.name.endswith(("Exception", "Error")) or is_prose
    if use.joined:
        part = {"first": "prefix", "middle": "label", "last": "suffix"}[use.joined]
        yield guessed([*subject, part] if use.kind == "stored" else ["message", part] if is_message else [part])
    elif use.kind == "stored" and subject:
        yield from (evident(subject), guessed(["default", *subject]))
    elif is_message and written == "String" and (use.position == 0 or is_prose) and use.name not in _FIRST_ARGUMENTS:
        is_error = use.name.endswith(("Exception", "Error")) or use.name == "error"
        yield evident(["error", "message"]) if is_error else guessed(["log", "message"] * (use.name in LOGGING))
        yield from (guessed(["message"]), guessed(["failure", "message"]))
    elif use.operator.startswith(("==", "!=")):
        compared = words_in(use.operator[2:].removeprefix("get")) if use.kind == "argument" else subject
        yield evident(["expected", *compared]) if len(camel(compared)) > 2 else guessed(["expected"])
    elif use.kind == "operand":
        yield guessed(_for_operand(use, subject))
    elif use.kind == "argument":
        yield _for_argument(use, written)
    elif use.kind == "returned":
        yield guessed(["default", "value"])


def _for_operand(use: Use, subject: Words) -> Words:
    if use.operator in ("<", ">", "<=", ">="):
        return [*subject[-1:], "limit"]
    if use.operator in ("+", "-"):
        return ["offset" if use.position else "base" if use.operator == "+" else "target"]
    return [_OPERANDS.get(use.operator, "shift")]


def _for_argument(use: Use, written: str) -> Suggestion:
    words = words_in(use.name)
    if use.name in _FIRST_ARGUMENTS and use.position == 0:
        name = "index" if use.name == "get" and written == "int" else _FIRST_ARGUMENTS[use.name]
        return Suggestion(name, name != "label")
    if use.name in _ANY_ARGUMENTS:
        return guessed([_ANY_ARGUMENTS[use.name]])
    if use.position == 0 and len(words) > 1 and words[0] in ("set", "with") and words[1:] != ["value"]:
        return evident(words[1:])
    if use.position == 0 and written == "String" and len(words) > 1 and words[0] in ("get", "find", "lookup"):
        return guessed([words[-1], "name"] if words[-1] != "name" else ["name"])
    is_property = use.position == 0 and len(use.name) > 4 and words and words[0] not in VERBS  # as a builder has
    return guessed(words if is_property else [])
