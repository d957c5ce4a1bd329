"""Names for helpers, their parameters and their classes, made from the words that the code already uses."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from clonegate.java.facts.type_names import element_of, names_in
from clonegate.java.rewriting.atoms import Kind
from clonegate.java.rewriting.values import Use, use_of
from clonegate.java.roles import KEYWORDS, PRIMITIVES
from clonegate.refactor.patches.sources import Site

if TYPE_CHECKING:
    from clonegate.refactor.patches.matching import Slot, Template

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*")
_VERBS = frozenset(
    """add append apply assert build calculate call check clean clear close collect compare compute configure contains
    convert copy count create decode delete do emit encode ensure evaluate execute extract fetch fill filter find format
    generate get handle has init initialize insert invoke is list load log lookup make map mask match matches merge new
    normalize notify open parse populate prepare print process publish put query read refresh register remove render
    replace report require reset resolve run save scan search select send set setup should skip sort split start stop
    store sum to update validate verify visit wait wrap write""".split()
)
_LINKS = frozenset("by for with to from as of in on at and or if not all the a an".split())
_VAGUE = frozenset(
    "result results res ret retval rv value val tmp temp out sb buf buffer builder obj object list map".split()
)
_ABSTRACT = frozenset("abstract base default impl simple test tests util utils helper helpers".split())
_LOGGING = frozenset("trace debug info warn warning error fatal severe fine log print println".split())
_ARGUMENTS = {
    **dict.fromkeys("get put remove containsKey getOrDefault getProperty getString getInt has path".split(), "key"),
    **dict.fromkeys("setParameter getParameter getAttribute setAttribute getHeader getMethod".split(), "name"),
    **dict.fromkeys("startsWith".split(), "prefix"),
    **dict.fromkeys("endsWith".split(), "suffix"),
    **dict.fromkeys("split join joining".split(), "separator"),
    **dict.fromkeys("format printf formatted ofPattern".split(), "format"),
    **dict.fromkeys("matches compile replaceAll".split(), "regex"),
    **dict.fromkeys("prepareStatement createQuery createNativeQuery executeQuery".split(), "query"),
    **dict.fromkeys("charAt substring".split(), "index"),
    **dict.fromkeys("assertEquals assertSame isEqualTo".split(), "expected"),
    "getInstance": "algorithm",
    "sleep": "millis",
}
_OPERANDS = {"*": "factor", "/": "divisor", "%": "modulus", "&": "mask", "|": "flags", "^": "mask"}


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def camel(words: Sequence[str]) -> str:
    return "".join(word.capitalize() if at else word for at, word in enumerate(words))


def _common(lists: Sequence[list[str]]) -> list[str]:
    return [word for word in dict.fromkeys(lists[-1]) if all(word in other for other in lists)]


def helper_names(template: "Template") -> list[str]:
    """Best first."""
    sites = template.sites
    names = [site.method.name for site in sites if not site.method.constructor]
    candidates = []
    if all(site.stretch.whole for site in sites) and names and (len(set(names)) == 1 or not template.values):
        name = names[-1]
        candidates += [name, f"do{name[0].upper()}{name[1:]}", f"{name}Internal"]
    elif all(site.stretch.whole for site in sites) or all(_is_most_of_method(site) for site in sites):
        candidates += map(camel, _from_method_names(template, [words_of(name) for name in names]))
    candidates += map(camel, _from_code(sites[-1]))
    candidates += [f"{name}Internal" for name in candidates[:1]]
    return [name for name in dict.fromkeys(candidates) if _is_usable(name)][:4]


def _is_most_of_method(site: Site) -> bool:
    return site.outcome.form == "return" and 3 * len(site.stretch.atoms) >= 2 * len(site.stretch.code.atoms)


def _from_method_names(template: "Template", lists: list[list[str]]) -> Iterator[list[str]]:
    site = template.sites[-1]
    common = [word for word in _common(lists) if word != "test"] if len(lists) == len(template.sites) else []
    while common and common[-1] in _LINKS and not (template.values and common[-1] in ("by", "for", "with")):
        common.pop()
    while common and common[0] in _LINKS - _VERBS:
        common.pop(0)
    starts_alike = bool(common) and all(words[0] == common[0] for words in lists)
    if starts_alike and len(common) > 1:
        yield common
    elif starts_alike and (noun := _subject(site)):
        yield [*common, *noun] if common[0] in _VERBS else [*common, *(word for word in noun if word not in common)]
    elif common and not starts_alike:
        yield common if common[0] in _VERBS and len(common) > 1 else [_verb(site), *common]
    if common and starts_alike:
        yield ["do", *common]


def _from_code(site: Site) -> Iterator[list[str]]:
    title = [word for word in words_of(site.stretch.title) if word not in ("the", "a", "an")]
    if 2 <= len(title) <= 4 and title[0] in _VERBS and title[-1] not in _LINKS and not site.stretch.whole:
        yield title
    if subject := _subject(site):
        yield [_verb(site), *subject]
    calls = [
        atom.simple_name for atom in site.stretch.atoms if atom.arguments is not None and atom.kind is not Kind.NEW
    ]
    acting = [words for words in map(words_of, calls) if words and words[0] not in ("get", "is", "to", *_LOGGING)]
    yield from (words for words in acting[::-1][:1] if len(words) > 1)
    yield [_verb(site), *words_of(site.owner.name)[-1:]]


def _verb(site: Site) -> str:
    atoms, written = site.stretch.atoms, element_of(site.outcome.type)
    if written == "void":
        verbs = Counter(
            words_of(atom.simple_name)[0] for atom in atoms if atom.arguments is not None and words_of(atom.simple_name)
        )
        if any(atom.text == "throw" for atom in atoms) and not any(atom.text == "catch" for atom in atoms):
            return "validate"
        acting = (
            verb for verb, _ in verbs.most_common() if verb in _VERBS - {"get", "is", "has", "to", "new", "contains"}
        )
        verb = next(acting, "process")
        return {"set": "populate", "put": "populate", "add": "addTo", "append": "appendTo", "assert": "verify"}.get(
            verb, verb
        )
    if written in ("boolean", "Boolean"):
        return "check"
    if written in PRIMITIVES:
        return "compute"
    if any(atom.kind is Kind.NEW and "Exception" not in atom.text for atom in atoms):
        return "collect" if written in ("List", "Set", "Map", "Collection") else "build"
    return (
        "find"
        if any(words_of(atom.simple_name)[:1] in (["find"], ["query"], ["select"]) for atom in atoms)
        else "resolve"
    )


def _subject(site: Site) -> list[str]:
    """What the code makes or, if it has no result, what it works on."""
    atoms, outcome = site.stretch.atoms, site.outcome
    returns = [at for at, atom in enumerate(atoms) if atom.text == "return"]
    returned = (
        [atom.local for atom in atoms[returns[-1] :] if atom.local] if returns and outcome.form == "return" else []
    )
    made = outcome.result or next(
        (local for local in returned if local.type == outcome.type and local.start >= site.stretch.start), None
    )
    if made and _says_much(made.name):
        return words_of(made.name)
    if outcome.type != "void" and (noun := _noun_of(outcome.type)):
        return noun
    used = Counter(atom.local for atom in atoms if atom.local in site.stretch.inputs)
    for local in filter(None, [local for local, _ in used.most_common()]):
        if noun := words_of(local.name) if _says_much(local.name) else _noun_of(local.type):
            return noun
    return []


def _noun_of(written: str) -> list[str]:
    names = names_in(written)
    words = words_of(names[-1].rpartition(".")[2]) if names and len(names[-1]) > 2 else []
    if not words or names[-1] in PRIMITIVES or words[-1] in ("string", "object", "integer", "long", "boolean", "void"):
        return []
    is_many = "[" in written or names[0] in ("List", "Set", "Collection", "Map", "Iterable", "Stream")
    return [*words[:-1], _plural(words[-1])] if is_many else words


def _plural(word: str) -> str:
    return (
        f"{word[:-1]}ies"
        if re.search("[^aeiou]y$", word)
        else f"{word}es"
        if word.endswith(("ss", "x", "ch"))
        else word.removesuffix("s") + "s"
    )


def _says_much(name: str) -> bool:
    return len(name) > 3 and name.lower() not in _VAGUE


def _is_usable(name: str) -> bool:
    return name.isidentifier() and name not in KEYWORDS and name not in PRIMITIVES and name not in ("yield", "var")


def parameter_names(template: "Template", at: int) -> dict["Slot", str]:
    """For the slots in which the chosen site has a value, and not a variable."""
    stretch = template.sites[at].stretch
    replaced = {position for slot in template.values for position in slot.positions}
    kept = (atom for position, atom in enumerate(stretch.atoms) if position not in replaced or atom.local)
    taken = {
        atom.text.partition(".")[0]
        for atom in kept
        if atom.kind in (Kind.LOCAL, Kind.NAME, Kind.CALL) and atom.arguments is None
    }
    names = {}
    for slot in (slot for slot in template.slots if not slot.atoms[at].local):
        wanted = [name for name in map(camel, _parameter_words(template, slot, at)) if _is_usable(name)] or ["value"]
        ordinals = (f"{order}{wanted[0][0].upper()}{wanted[0][1:]}" for order in ("other", "third", "fourth", "fifth"))
        names[slot] = next(name for name in (*wanted, *ordinals) if name not in taken)
        taken.add(names[slot])
    return names


def _parameter_words(template: "Template", slot: "Slot", at: int) -> Iterator[list[str]]:
    written = slot.types[at].written.rpartition(".")[2]
    yield from (words_of(atom.text) for atom in slot.atoms if atom.local)
    named = [words_of(atom.simple_name) for atom in slot.atoms if atom.kind is Kind.NAME]
    is_simple = written == "String" or written in PRIMITIVES
    common = _common(named) if named else []
    if common and common[-1] == named[-1][-1] and not (slot.atoms[at].qualifier not in ("", "this") and not is_simple):
        yield [word for word in common if word not in ("default", "the")] or common
    if not is_simple:
        yield words_of(element_of(written))
    atoms = template.sites[at].stretch.atoms
    for position in slot.positions:
        use = use_of(atoms[position], written == "String")
        yield from _declared_name(template, at, use)
        yield from _words_for_use(use, written)
    yield [
        "text"
        if written == "String"
        else "flag"
        if written == "boolean"
        else "symbol"
        if written == "char"
        else "amount"
    ]


def _declared_name(template: "Template", at: int, use: Use) -> Iterator[list[str]]:
    """What the method that takes the value calls it, if the repository has that method."""
    scope = template.scopes[at]
    if use.kind == "created" and (created := scope.type(use.name).type):
        methods = [each for each in created.methods if each.constructor]
    elif use.kind == "argument":
        calls = (name.meanings[at] for name in template.names if name.atoms[at].simple_name == use.name)
        methods = [method for meaning in calls for method in meaning.methods]
    else:
        return
    names = {
        each.parameters[use.position].name
        for each in methods
        if use.position < len(each.parameters) and "..." not in each.parameters[use.position].type
    }
    if len(names) == 1 and not use.joined and len(name := names.pop()) > 2:
        yield words_of(name)


def _words_for_use(use: Use, written: str) -> Iterator[list[str]]:
    words = words_of(use.name)
    subject = [word for word in words if word not in ("get", "is")] if len(use.name) > 2 else []
    is_message = (
        use.name in _LOGGING or use.name.endswith(("Exception", "Error")) or use.name in ("fail", "requireNonNull")
    )
    if use.joined:
        part = {"first": "prefix", "middle": "label", "last": "suffix"}[use.joined]
        yield ["message", part] if is_message else [*subject, part] if use.kind == "stored" else [part]
    elif is_message and written == "String" and (use.position == 0 or use.name == "requireNonNull"):
        yield ["message"]
        yield ["error" if use.kind == "created" else use.name, "message"]
    elif use.kind == "stored" and subject:
        yield subject
        yield ["initial", *subject]
    elif use.operator.startswith("=") or use.operator == "!=":
        yield [
            "expected",
            *(words_of(use.operator.removeprefix("==").removeprefix("get")) if use.kind == "argument" else subject),
        ]
    elif use.kind == "operand":
        yield from _words_for_operand(use, subject)
    elif use.kind == "argument":
        yield from _words_for_argument(use, words, written)
    elif use.kind == "returned":
        yield ["fallback"]


def _words_for_operand(use: Use, subject: list[str]) -> Iterator[list[str]]:
    if use.operator in ("<", ">", "<=", ">="):
        yield [*subject[-1:], "limit"]
    elif use.operator in _OPERANDS:
        yield [_OPERANDS[use.operator]]
    elif use.operator in ("+", "-"):
        yield ["base" if use.position == 0 else "offset"] if use.operator == "+" or use.position else ["target"]
    else:
        yield ["shift"]


def _words_for_argument(use: Use, words: list[str], written: str) -> Iterator[list[str]]:
    if use.name in _ARGUMENTS and use.position == 0:
        yield ["index" if use.name == "get" and written == "int" else _ARGUMENTS[use.name]]
    elif use.name in ("min", "max"):
        yield ["cap" if use.name == "min" else "floor"]
    elif use.name in ("orElse", "getOrDefault"):
        yield ["fallback"]
    elif len(words) > 1 and words[0] in ("set", "with") and use.position == 0:
        yield words[1:]
    elif words and words[0] not in _VERBS and use.position == 0 and len(use.name) > 3:
        yield words
    elif use.name in ("put", "setParameter", "add"):
        yield ["value"]


def class_name(sites: Sequence[Site]) -> str:
    owners = [words_of(site.owner.enclosing[-1].name) for site in sites]
    if common := [word for word in _common(owners) if word not in _ABSTRACT]:
        spelled = {word.lower(): word for word in _WORD.findall(sites[-1].owner.enclosing[-1].name)}
        return "".join(spelled[word] for word in common) + "Support"
    words = words_of(sites[-1].method.name)
    nouns = [word for word in words[1:] if word not in _LINKS] if sites[-1].stretch.whole else _subject(sites[-1])
    return "".join(word.capitalize() for word in (nouns or words)[-2:]) + "Utils"
