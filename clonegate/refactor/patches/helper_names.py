"""Names for a new method, made from the words that the code already uses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from clonegate.java.rewriting.atoms import Kind
from clonegate.refactor.patches.purposes import (
    acting_calls,
    best_guess,
    constructs_its_result,
    effects,
    main_input,
    only_guards,
    only_makes_its_result,
    product_of,
    shared_product,
    subject_of,
    verb_for,
)
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.templates import Template
from clonegate.refactor.patches.words import (
    LINKS,
    LOGGING,
    VERBS,
    Suggestion,
    Words,
    are_contrasted,
    best_first,
    camel,
    common_words,
    evident,
    guessed,
    noun_for,
    plural,
    words_in,
)

_FOR_OBJECT_METHODS = {"toString": "describe", "hashCode": "computeHashCode", "equals": "isEqualTo", "clone": "copy"}
_NOT_AFTER_DO = frozenset("do is has to should new contains matches next try".split())
_SAYING_HOW = frozenset("build create collect normalize parse compute load read decode encode".split())
_MOST_NAMES = 4


def helper_names(template: Template) -> list[Suggestion]:
    """Best first. The later ones serve where the earlier are taken."""
    sites, site = template.sites, template.sites[-1]
    if site.outcome.form == "guard":
        return best_first(map(guessed, _for_guard(site)))
    found = [*_from_methods(template), *_from_comments(sites), *_from_code(sites), *_from_last_effect(site)]
    names = best_first([*found, guessed(best_guess(site))])[:_MOST_NAMES]
    return [*names, *(Suggestion(f"{each.name}Internal", False) for each in names[:1])]


def _for_guard(site: Site) -> Iterator[Words]:
    """It says whether its caller is done."""
    own, subject = words_in(site.method.name), main_input(site)
    if site.stretch.exit == "return true;" and own[:1] in (["is"], ["has"]):
        yield [own[0], "plainly", *own[1:]]
    yield ["should", "skip", *subject] if site.stretch.exit == "return;" else ["fails", *subject, "checks"]
    yield ["should", "leave", *own]


def _from_methods(template: Template) -> Iterator[Suggestion]:
    sites, site = template.sites, template.sites[-1]
    if any(each.method.constructor for each in sites):
        if all(each.method.constructor and each.stretch.ends_method for each in sites):
            yield from (guessed(["initialize"]), guessed(["init", "fields"]))
        return
    if (general := _most_general(template)) is not None:
        yield from _variants(general, general.method.name, general.method.visibility == "private")
        return
    is_whole = all(each.is_whole_method for each in sites)
    if not is_whole and not all(map(_does_the_job_of_its_method, sites)):
        return
    lists = [words_in(each.method.name) for each in sites]
    if len({each.method.name for each in sites}) == 1 or (
        is_whole and not template.values and not are_contrasted(lists)
    ):
        # The name of a callback says when it runs, and not what it does.
        is_callback = lists[-1][:1] == ["on"] or (lists[-1][:1] == ["do"] and site.method.visibility != "private")
        says_enough = len(lists[-1]) > 1 or (template.in_one_order() and "Override" not in site.method.annotations)
        is_evident = says_enough and not is_callback and is_whole
        shortest = min(sites[::-1], key=lambda each: len(words_in(each.method.name)))
        is_plainer = len(template.owners) == 1 and common_words(lists) == words_in(shortest.method.name)
        yield from _variants(site, (shortest if is_plainer else site).method.name, is_evident, bool(template.values))
    else:
        yield from _from_common_words(template, lists, is_whole)


def _does_the_job_of_its_method(site: Site) -> bool:
    is_half = 2 * len(site.stretch.atoms) >= len(site.stretch.code.atoms)
    return site.stretch.whole or (is_half and site.outcome.type == site.method.return_type)


def _most_general(template: Template) -> Site | None:
    """A method that takes as parameters all that the others fix, so that its name covers them too."""
    is_part = not all(site.is_whole_method for site in template.sites)
    whole = (at for at, site in enumerate(template.sites) if site.is_whole_method and (template.values or is_part))
    return next((template.sites[at] for at in whole if all(slot.atoms[at].local for slot in template.slots)), None)


def _variants(site: Site, name: str, is_evident: bool, has_values: bool = False) -> Iterator[Suggestion]:
    """The name itself, and then others for where it is taken."""
    if name in _FOR_OBJECT_METHODS:
        yield Suggestion(_FOR_OBJECT_METHODS[name], False)
        return
    yield Suggestion(name, is_evident)
    words = [word for at, word in enumerate(words_in(name)) if not at or word not in ("impl", "internal")] or [name]
    first, *rest = words
    yield Suggestion(camel(words), is_evident and bool(rest))
    if first in LOGGING - VERBS and not rest:
        yield guessed(["log", first])
    elif first in VERBS and not rest and (subject := subject_of(site)) and subject[-1] != "message":
        yield guessed([first, *subject])
    elif first == "get" and site.outcome.type != "void":
        yield Suggestion(camel([verb_for(site), *rest]), is_evident and verb_for(site) in _SAYING_HOW)
    elif first in ("can", "is", "has"):
        yield guessed(["check", *words])
    elif first not in VERBS and site.outcome.type != "void" and first != "on":
        yield guessed([verb_for(site), *words])
    if first in VERBS - _NOT_AFTER_DO:
        yield Suggestion(camel(["do", *words]), is_evident and site.stretch.whole and first != "get" and has_values)


def _from_common_words(template: Template, lists: list[Words], is_whole: bool) -> Iterator[Suggestion]:
    site, common = template.sites[-1], common_words(lists)
    common = [word for word in common if word != "test"]
    while common and common[-1] in LINKS:
        common.pop()
    if not common:
        return
    if any(words[0] != common[0] for words in lists):
        if not VERBS.issuperset(words[0] for words in lists) or constructs_its_result(site):
            yield guessed([verb_for(site), *(word for word in common if word not in LINKS)])
        return
    if len(common) > 1:
        says_most = all(_head_of(words) in common for words in lists) and 2 * len(common) > min(map(len, lists))
        yield from _variants(site, camel(common), says_most and is_whole, bool(template.values))
    elif (noun := shared_product(template.sites) or main_input(site)) and common[0] not in noun:
        yield guessed([*common, *noun])
    elif common[0] not in ("get", "set", "is", "do", "to", "has", "new"):
        yield from _variants(site, common[0], is_evident=False)


def _head_of(words: Words) -> str:
    """The noun that a name is about: `user` in `findActiveUserByName`."""
    return [words[0], *takewhile(lambda word: word not in LINKS, words[1:])][-1]


def _from_comments(sites: Sequence[Site]) -> Iterator[Suggestion]:
    """The start of a comment that speaks for the whole block, unless the copies' comments disagree."""
    titles = {tuple(_gist(site.stretch.title)) for site in sites if site.stretch.title and not site.stretch.whole}
    if len(titles) == 1 and 2 <= len(title := list(titles.pop())) <= 4 and title[0] in VERBS - {"do", "to", "make"}:
        yield evident(title)


def _gist(comment: str) -> Words:
    words = [word for word in words_in(comment.lower()) if word not in ("the", "a", "an", "now", "all")]
    if len(words) > 4 or (words and words[-1] in LINKS):
        words = list(takewhile(lambda word: word not in LINKS, words))
    return [] if {"it", "them", "this", "these", "we", "that", "up"}.intersection(words) else words


def _from_code(sites: Sequence[Site]) -> Iterator[Suggestion]:
    site = max(sites[::-1], key=lambda each: each.outcome.type != "void")
    if site.outcome.type != "void":
        if only_makes_its_result(site) and (noun := shared_product(sites) or product_of(site)):
            verb, is_agreed = verb_for(site), noun == shared_product(sites)
            is_text = site.outcome.type in ("StringBuilder", "StringBuffer")
            verb = "build" if verb in noun else verb
            is_agreed &= verb not in ("build", "create") or constructs_its_result(site)
            is_agreed &= len(noun) > 1 and not any(atom.text == "throw" for atom in site.stretch.atoms)
            yield Suggestion(camel([verb, *noun]), is_agreed and verb in _SAYING_HOW and not is_text)
        return
    if only_guards(site) and (noun := main_input(site)):
        yield Suggestion(camel(["validate", *noun]), len(site.stretch.inputs) == 1)
    calls = acting_calls(site)
    filled = Counter(
        local for local, words in calls if local in site.stretch.inputs and words[0] in ("set", "put", "add")
    )
    for local, count in filled.most_common(1):
        if local and count > 1 and 2 * count > len(calls) and (noun := noun_for(local.name, local.type)):
            yield guessed(["populate" if len(site.stretch.inputs) > 1 else "configure", *noun])
    for words, count in Counter(tuple(words) for _, words in calls).most_common(1):
        if len(words) == 2 and words[1].isalpha() and 2 * count > len(calls):
            is_repeated = count > 1 or any(atom.text in ("for", "while") for atom in site.stretch.atoms)
            yield from [guessed(plural(list(words)))] if is_repeated and words[-1] not in LINKS else []


def _from_last_effect(site: Site) -> Iterator[Suggestion]:
    """Code often prepares one call, and can be named for that."""
    for call in [call for call in effects(site) if not call.simple_name.startswith(("set", "put", "add"))][-1:]:
        first, *rest = words_in(call.simple_name) or [""]
        if first in VERBS - {"append", "accept", "run", "call", "apply", "increment", "reset"}:
            yield guessed([first, *(rest or main_input(site) or product_of(site))])
            yield from [guessed(["do", first, *rest])] if call.kind is Kind.CALL else []
