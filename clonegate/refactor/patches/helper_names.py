"""Names for a new method and its class, made from the words that the code already uses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from clonegate.java.facts.type_names import element_of
from clonegate.java.rewriting.atoms import Kind, Local
from clonegate.java.roles import PRIMITIVES
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.words import (
    LINKS,
    LOGGING,
    VERBS,
    Words,
    camel,
    common_words,
    is_usable,
    noun_for,
    plural,
    words_in,
)

_FOR_OBJECT_METHODS = {"toString": "describe", "hashCode": "computeHashCode", "equals": "isEqualTo", "clone": "copy"}
_ASKING = frozenset("get is has to new contains next list map count match matches should compare format".split())
_MAKING = frozenset("parse read load convert format decode encode find extract generate calculate".split())
_BUILDING = _MAKING | {"create", "build", "compute", "split", "trim", "replace", "append", "resolve", "lookup", "copy"}
_CLEANING = frozenset("replace replaceAll trim strip toLowerCase toUpperCase substring".split())
_SAYING_LITTLE = frozenset("abstract base default impl simple basic test tests util utils helper helpers J".split())


def helper_names(sites: Sequence[Site], has_values: bool, may_improvise: bool) -> list[str]:
    """Best first. Without `may_improvise`, there is none unless the code itself says what it is for."""
    names = [site.method.name for site in sites if not site.method.constructor]
    site, candidates = sites[-1], list[str]()
    if site.outcome.form == "guard":
        return [camel(words) for words in _for_guard(site)] if may_improvise else []
    if not site.stretch.whole and site.outcome.type == "void" and _only_guards(site) and _main_input(site):
        candidates.append(camel(["validate", *_main_input(site)]))
    elif len(names) == len(sites) and all(map(_does_the_job_of_its_method, sites)):
        if len(set(names)) == 1 or (site.stretch.whole and not has_values):
            return _variants(names[-1])
        candidates += map(camel, _from_method_names(site, list(map(words_in, names)), has_values))
    elif not names and all(site.stretch.ends_method for site in sites):
        candidates += ["initialize", "initFields"]
    candidates += [camel(words) for each in sites[::-1] for words in _from_code(each) if len(words) > 1]
    if may_improvise:
        candidates.append(
            camel([_verb(site), *(_product(site) or _main_input(site) or words_in(site.method.name)[-1:])])
        )
    candidates = list(dict.fromkeys(filter(is_usable, candidates)))[:3]
    return [*candidates, *(f"{name}Internal" for name in candidates[:1])] if may_improvise else candidates[:1]


def _for_guard(site: Site) -> Iterator[Words]:
    """It says whether its caller is done."""
    own, subject = words_in(site.method.name), _main_input(site)
    if site.stretch.exit == "return true;" and own[:1] in (["is"], ["has"]):
        yield [own[0], "plainly", *own[1:]]
    yield ["should", "skip", *subject] if site.stretch.exit == "return;" else ["fails", *subject, "checks"]
    yield ["should", "leave", *own]


def _does_the_job_of_its_method(site: Site) -> bool:
    is_most = 3 * len(site.stretch.atoms) >= 2 * len(site.stretch.code.atoms)
    return site.stretch.whole or (is_most and site.outcome.type == site.method.return_type)


def _variants(name: str) -> list[str]:
    if name in _FOR_OBJECT_METHODS:
        return [_FOR_OBJECT_METHODS[name]]
    first = words_in(name)[:1]
    takes_do = first and first[0] in VERBS - {"do", "is", "has", "to", "should", "new", "contains", "matches", "next"}
    return [name, f"do{name[0].upper()}{name[1:]}" if takes_do else f"{name}Internal"]


def _from_method_names(site: Site, lists: list[Words], has_values: bool) -> Iterator[Words]:
    common = [word for word in common_words(lists) if word != "test"]
    while common and common[-1] in LINKS and not (has_values and common[-1] in ("by", "for", "with")):
        common.pop()
    if not common:
        return
    noun = _product(site)
    if common[0] not in VERBS or any(words[0] != common[0] for words in lists):
        if any(words[0] != common[0] for words in lists):
            yield [_verb(site), *(word for word in common if word not in LINKS)]
            return
        noun = noun or _main_input(site)
    if len(common) == 1 and noun and noun[0] != common[0]:
        yield [*common, *noun]
    elif len(common) > 1 or common[0] not in ("get", "set", "is", "do", "to", "has", "new"):
        yield from map(words_in, _variants(camel(common)))


def _from_code(site: Site) -> Iterator[Words]:
    title = [word for word in words_in(site.stretch.title.lower()) if word not in ("the", "a", "an", "now", "all")]
    if 2 <= len(title) <= 4 and title[0] in VERBS and title[-1] not in LINKS and not site.stretch.whole:
        yield title
    if site.outcome.type != "void":
        yield from [[_verb(site), *_product(site)]] if _only_makes_its_result(site) else []
        return
    calls = _acting_calls(site)
    filled = Counter(
        local for local, words in calls if local in site.stretch.inputs and words[0] in ("set", "put", "add")
    )
    for local, count in filled.most_common(1):
        if local and count > 1 and 2 * count > len(calls) and (noun := noun_for(local.name, local.type)):
            yield ["populate", *noun]
    for words, count in Counter(tuple(words) for _, words in calls).most_common(1):
        if len(words) == 2 and words[1].isalpha() and 2 * count > len(calls):
            is_repeated = count > 1 or any(atom.text in ("for", "while") for atom in site.stretch.atoms)
            yield from [plural(list(words))] if is_repeated and words[-1] not in LINKS else []
    if _only_guards(site) and (noun := _main_input(site)):
        yield ["validate", *noun]


def _only_makes_its_result(site: Site) -> bool:
    """Then the result's name says all that the code does."""
    stretch, result = site.stretch, site.outcome.result
    acts = any(
        local is None or local.start < stretch.start
        for local, words in _acting_calls(site)
        if words[0] not in _BUILDING
    )
    writes = any(atom.assigned and atom.local is not result for atom in stretch.atoms if atom.kind is Kind.NAME)
    is_transformed = site.outcome.form == "assign" and _verb(site) == "normalize"
    made = _made(site)
    return (
        made is not None
        and bool(noun_for(made.name, ""))
        and not (acts or writes)
        and (site.outcome.form != "assign" or is_transformed)
    )


def _acting_calls(site: Site) -> list[tuple[Local | None, Words]]:
    """The calls that do something, each with the local that it is called on."""
    atoms, calls = site.stretch.atoms, []
    for at, atom in enumerate(atoms):
        words = words_in(atom.simple_name) if atom.arguments is not None and atom.kind is not Kind.NEW else []
        if words and words[0] in VERBS - _ASKING - LOGGING:
            calls.append((atoms[at - 2].local if atom.kind is Kind.MEMBER else None, words))
    return calls


def _only_guards(site: Site) -> bool:
    atoms = site.stretch.atoms
    changes = any(atom.kind is Kind.NAME and atom.assigned for atom in atoms) or _acting_calls(site)
    return any(atom.text == "throw" for atom in atoms) and not changes and all(atom.text != "catch" for atom in atoms)


def _verb(site: Site) -> str:
    atoms, written = site.stretch.atoms, element_of(site.outcome.type)
    calls = [atom.simple_name for atom in atoms if atom.arguments is not None and atom.kind is not Kind.NEW]
    if written == "void":
        verbs = Counter(words[0] for _, words in _acting_calls(site))
        verb = "validate" if _only_guards(site) else max(verbs, key=verbs.__getitem__, default="process")
        return {"set": "update", "put": "update", "add": "collect", "assert": "verify", "do": "run"}.get(verb, verb)
    if site.outcome.form == "assign" and calls and 2 * sum(name in _CLEANING for name in calls) >= len(calls):
        return "normalize"
    own = [*words_in(site.method.name)[:1], *(words[0] for words in map(words_in, calls) if words)]
    if making := next((verb for verb in own if verb in _MAKING), None):
        return making
    if site.outcome.type in ("boolean", "Boolean"):
        return "check"
    if site.outcome.type in PRIMITIVES or written in ("BigDecimal", "BigInteger"):
        return "compute"
    if any(atom.text == "new" and "Exception" not in after.text for atom, after in pairwise(atoms)):
        return "collect" if written in ("List", "Set", "Map", "Collection") else "build"
    return "resolve"


def _made(site: Site) -> Local | None:
    atoms, outcome = site.stretch.atoms, site.outcome
    last = max((at for at, atom in enumerate(atoms) if atom.text == "return"), default=len(atoms))
    returned = (atom.local for atom in atoms[last:] if atom.local and atom.local.start >= site.stretch.start)
    return outcome.result or next((local for local in returned if local.type == outcome.type), None)


def _product(site: Site) -> Words:
    made = _made(site)
    return noun_for(made.name if made else "", site.outcome.type) if site.outcome.type != "void" else []


def _main_input(site: Site) -> Words:
    used = Counter(atom.local for atom in site.stretch.atoms if atom.local in site.stretch.inputs)
    return next(filter(None, (noun_for(local.name, local.type) for local, _ in used.most_common() if local)), [])


def class_name(sites: Sequence[Site]) -> str:
    """After what the classes have in common, or else what the methods work on, or else their package."""
    owners = common_words([words_in(site.owner.enclosing[-1].name) for site in sites])
    if kinds := [word for word in owners if word not in _SAYING_LITTLE]:
        return f"{_capitalised(kinds)}{'Helper' if kinds[-1] == 'support' else 'Support'}"
    shared = common_words([words_in(site.method.name) for site in sites]) if sites[-1].stretch.whole else []
    nouns = (
        [word for at, word in enumerate(shared) if word not in LINKS and (at or word not in VERBS)]
        or _product(sites[-1])
        or _main_input(sites[-1])
    )
    return _capitalised(nouns[-2:] or words_in(sites[-1].owner.package)[-1:]) + "Utils"


def _capitalised(words: Words) -> str:
    return camel(["", *words]) if words else ""
