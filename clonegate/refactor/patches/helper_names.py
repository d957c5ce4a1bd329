"""Names for a new method and its class, made from the words that the code already uses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from clonegate.refactor.patches.purposes import (
    acting_calls,
    best_guess,
    main_input,
    only_guards,
    only_makes_its_result,
    product_of,
    subject_of,
    verb_for,
)
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.templates import Template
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
    singular,
    words_in,
)

_FOR_OBJECT_METHODS = {"toString": "describe", "hashCode": "computeHashCode", "equals": "isEqualTo", "clone": "copy"}
_SAYING_LITTLE = frozenset("abstract base default impl simple basic test tests util utils helper helpers J".split())


def helper_names(template: Template, may_improvise: bool) -> list[str]:
    """Best first. Without `may_improvise`, there is none unless the code itself says what it is for."""
    sites, has_values = template.sites, bool(template.values)
    names = [site.method.name for site in sites if not site.method.constructor]
    site, candidates = sites[-1], list[str]()
    if site.outcome.form == "guard":
        return [camel(words) for words in _for_guard(site)] if may_improvise else []
    if not site.stretch.whole and site.outcome.type == "void" and only_guards(site) and main_input(site):
        candidates.append(camel(["validate", *main_input(site)]))
    elif len(names) == len(sites) and all(map(_does_the_job_of_its_method, sites)):
        if len(set(names)) == 1 or (site.stretch.whole and not has_values):
            return _variants(site, names[-1])
        if general := _most_general(template):
            return _variants(general, general.method.name)
        candidates += map(camel, _from_method_names(site, list(map(words_in, names)), has_values))
    elif not names and all(site.stretch.ends_method for site in sites):
        candidates += ["initialize", "initFields"]
    candidates += map(camel, _from_comments(sites))
    candidates += [camel(words) for each in sites[::-1] for words in _from_code(each) if len(words) > 1]
    candidates += [camel(best_guess(site))] if may_improvise else []
    candidates = list(dict.fromkeys(filter(is_usable, candidates)))[:3]
    return [*candidates, *(f"{name}Internal" for name in candidates[:1])] if may_improvise else candidates[:1]


def _for_guard(site: Site) -> Iterator[Words]:
    """It says whether its caller is done."""
    own, subject = words_in(site.method.name), main_input(site)
    if site.stretch.exit == "return true;" and own[:1] in (["is"], ["has"]):
        yield [own[0], "plainly", *own[1:]]
    yield ["should", "skip", *subject] if site.stretch.exit == "return;" else ["fails", *subject, "checks"]
    yield ["should", "leave", *own]


def _does_the_job_of_its_method(site: Site) -> bool:
    is_most = 3 * len(site.stretch.atoms) >= 2 * len(site.stretch.code.atoms)
    return site.stretch.whole or (is_most and site.outcome.type == site.method.return_type)


def _most_general(template: Template) -> Site | None:
    """A method that takes as parameters all that the others fix, so that its name covers them too."""
    whole = (at for at, site in enumerate(template.sites) if site.stretch.whole and template.values)
    return next((template.sites[at] for at in whole if all(slot.atoms[at].local for slot in template.slots)), None)


def _variants(site: Site, name: str) -> list[str]:
    """The name itself, and then others for where it is taken."""
    if name in _FOR_OBJECT_METHODS:
        return [_FOR_OBJECT_METHODS[name]]
    words = [word for at, word in enumerate(words_in(name)) if not at or word not in ("impl", "internal")] or [name]
    plain = camel(words) if words != words_in(name) or name.startswith("_") else name
    takes_do = words[0] in VERBS - {"do", "is", "has", "to", "should", "new", "contains", "matches", "next"}
    last_resort = f"do{plain[0].upper()}{plain[1:]}" if takes_do else f"{plain}Internal"
    names = [plain, *map(camel, _in_other_words(site, words)), last_resort]
    return list(dict.fromkeys(filter(is_usable, [name, *names])))


def _in_other_words(site: Site, words: Words) -> Iterator[Words]:
    first, *rest = words
    if first in LOGGING - VERBS and not rest:
        yield ["log", first]
    elif first in VERBS and not rest:
        yield from [[first, *subject]] if (subject := subject_of(site)) else []
    elif first == "get" and site.outcome.type != "void":
        yield [verb_for(site), *rest]
    elif first in ("can", "is", "has"):
        yield ["check", *words]
    elif first not in VERBS and first.endswith(("ing", "ed", "age", "ion", "ment")) and len(first) > 4:
        yield [verb_for(site), *words]


def _from_method_names(site: Site, lists: list[Words], has_values: bool) -> Iterator[Words]:
    common = [word for word in common_words(lists) if word != "test"]
    while common and common[-1] in LINKS and not (has_values and common[-1] in ("by", "for", "with")):
        common.pop()
    if not common:
        return
    noun = product_of(site)
    if common[0] not in VERBS or any(words[0] != common[0] for words in lists):
        if any(words[0] != common[0] for words in lists):
            yield [verb_for(site), *(word for word in common if word not in LINKS)]
            return
        noun = noun or main_input(site)
    if len(common) == 1 and noun and noun[0] != common[0]:
        yield [*common, *noun]
    elif len(common) > 1 or common[0] not in ("get", "set", "is", "do", "to", "has", "new"):
        yield from map(words_in, _variants(site, camel(common)))


def _from_comments(sites: Sequence[Site]) -> Iterator[Words]:
    """The start of a comment that speaks for the whole block, unless the copies' comments disagree."""
    titles = {tuple(_gist(site.stretch.title)) for site in sites if site.stretch.title and not site.stretch.whole}
    if len(titles) == 1 and 2 <= len(title := list(titles.pop())) <= 4 and title[0] in VERBS:
        yield title


def _gist(comment: str) -> Words:
    words = [word for word in words_in(comment.lower()) if word not in ("the", "a", "an", "now", "all")]
    if len(words) > 4 or (words and words[-1] in LINKS):
        words = list(takewhile(lambda word: word not in LINKS, words))
    return [] if {"it", "them", "this", "these", "we"}.intersection(words) else words


def _from_code(site: Site) -> Iterator[Words]:
    if site.outcome.type != "void":
        yield from [[verb_for(site), *product_of(site)]] if only_makes_its_result(site) else []
        return
    calls = acting_calls(site)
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
    if only_guards(site) and (noun := main_input(site)):
        yield ["validate", *noun]


def class_name(sites: Sequence[Site]) -> str:
    """After what the classes have in common, or else what the methods work on, or else their package."""
    owners = common_words([words_in(site.owner.enclosing[-1].name) for site in sites])
    if kinds := [word for word in owners if word not in _SAYING_LITTLE]:
        return f"{_capitalised(kinds)}{'Helper' if kinds[-1] == 'support' else 'Support'}"
    shared = common_words([words_in(site.method.name) for site in sites]) if sites[-1].stretch.whole else []
    shared = shared or (words_in(sites[-1].method.name) if sites[-1].stretch.whole else [])
    has_verb = bool(shared) and (shared[0] in VERBS or (sites[-1].outcome.type == "void" and len(shared) > 1))
    nouns = (
        [word for word in shared[has_verb:] if word not in LINKS]
        or product_of(sites[-1])
        or (["text"] if sites[-1].outcome.type == "String" else main_input(sites[-1]))
    )
    return _capitalised(singular(nouns[-2:]) or words_in(sites[-1].owner.package)[-1:]) + "Utils"


def _capitalised(words: Words) -> str:
    return camel(["", *words]) if words else ""
