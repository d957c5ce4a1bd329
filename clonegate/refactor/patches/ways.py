"""The ways to share a piece of code, in the order in which a reviewer would want them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from clonegate.java.facts.declared import TypeFacts, Visibility
from clonegate.refactor.patches.calling import call
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.extracting import extract
from clonegate.refactor.patches.helper_names import helper_names
from clonegate.refactor.patches.homes import Home, holds_helpers, new_homes, shared_classes
from clonegate.refactor.patches.sources import Sources
from clonegate.refactor.patches.templates import Template

Way = Callable[[], Draft]
# A helper must spare more atoms than its heading and its calls cost. The more so if it is a part of a method, which
# has no name yet, and if it ties classes together that had nothing to do with each other.
_LEAST_BODY, _LEAST_BLOCK, _LEAST_BETWEEN_CLASSES, _FOR_EACH_PARAMETER, _MORE_AT_LEISURE = 12, 22, 30, 3, 24
_MOST_PARAMETERS_AT_LEISURE = 4
_MOST_HEIRS_FOR_EACH_COPY = 3


def ways_to_share(sources: Sources, template: Template, urgent: bool) -> Iterator[Way]:
    sites, owners = template.sites, template.owners
    originals, new = list(range(1, len(sites))), [0]
    shared = shared_classes(sources.project, owners)
    near = [each for each in shared if _is_near(sources, template, each, urgent)]
    open_to_all = [at for at in (*originals, *new) if holds_helpers(sites[at].owner)]

    def calls(widest: Visibility, targets: Iterable[int]) -> Iterator[Way]:
        return (partial(_drafted, sources, template, partial(call, at=at, widest=widest)) for at in targets)

    def extractions(homes: Iterable[Home]) -> Iterator[Way]:
        return (partial(_extracted, sources, template, home, names) for home in homes if names)

    yield from calls("private", originals + new * (len(owners) == 1))
    yield from calls("protected", (at for at in (*originals, *new) if sites[at].owner in shared))
    problem = _reason_not_to_extract(template, bool(near), urgent)
    names = [] if problem else helper_names(template, may_improvise=urgent)
    yield from extractions(map(Home.of, near))
    yield from calls("package", originals)
    yield from calls("private", new)
    yield from calls("public", open_to_all)
    yield from extractions(Home.of(sites[at].owner) for at in open_to_all if sites[at].owner not in near)
    if names and not template.needs_instance and (urgent or not set(shared) & set(owners)):
        homes = new_homes(sources, list(sites))
        yield from (partial(_extracted, sources, template, home, names if urgent else names[:1]) for home in homes)
    if urgent:
        yield from calls("public", (at for at in (*originals, *new) if at not in open_to_all))
        yield from extractions(Home.of(each) for each in shared if each not in near)
        yield from extractions(Home.of(each) for each in owners[::-1] if each not in near and not holds_helpers(each))
    yield partial(_refuse, template, problem, bool(near), bool(names))


def _drafted(sources: Sources, template: Template, write: Callable[[Draft, Template], None]) -> Draft:
    draft = Draft(sources, template.sites[-1].stretch.file)
    write(draft, template)
    for path in draft.paths:
        draft.splices(path)  # refuses those that overlap
    return draft


def _extracted(sources: Sources, template: Template, home: Home, names: list[str]) -> Draft:
    """Under the first of the names that is free."""
    try:
        return _drafted(sources, template, partial(extract, home=home, name=names[0]))
    except Refusal as refusal:
        if refusal.declined.condition != Failed.NAME or len(names) == 1:
            raise
    return _extracted(sources, template, home, names[1:])


def _refuse(template: Template, problem: str | None, has_near_home: bool, has_names: bool) -> Draft:
    if template.needs_instance and not has_near_home:
        used = next((f"`{name.atoms[0].text}`" for name in template.names if name.needs_instance), "a type variable")
        raise Refusal(Failed.OBJECT, f"the code uses {used}, and no superclass is there for just these classes")
    if has_names:
        raise Refusal(Failed.TARGET, "no class that both can reach is a fit home for it")
    raise Refusal(Failed.WORTH, problem or "nothing in the shared part says what a helper should be called")


def _reason_not_to_extract(template: Template, has_near_home: bool, urgent: bool) -> str | None:
    if template.in_one_order():
        return None
    sites, count = template.sites, len(template.slots)
    is_whole = all(site.stretch.whole for site in sites)
    least = _LEAST_BODY if is_whole else _LEAST_BLOCK if has_near_home else _LEAST_BETWEEN_CLASSES
    if len(sites[0].stretch.atoms) < least + _FOR_EACH_PARAMETER * count + _MORE_AT_LEISURE * (not urgent):
        return "a helper for the part that they share would hardly make them shorter"
    if not urgent and len({site.outcome.type == "void" for site in sites}) > 1:
        return "only one of them needs the helper's result"
    if not urgent and count > max(_MOST_PARAMETERS_AT_LEISURE, is_whole * (len(sites[0].method.parameters) + 1)):
        return f"a helper would need {count} parameters"
    return None


def _is_near(sources: Sources, template: Template, shared: TypeFacts, urgent: bool) -> bool:
    """A superclass of half the program is no place for what two of its subclasses share."""
    owners, hierarchy = template.owners, sources.project.hierarchy
    if all(shared in owner.enclosing for owner in owners) or (urgent and shared in owners):
        return True
    parents = {found and found.target for found in map(hierarchy.superclass, owners) if found} | {shared}
    if any(owner.package != shared.package for owner in owners) or (
        parents != {shared} and not template.needs_instance
    ):
        return False
    if urgent:
        return True
    heirs = hierarchy.subtypes(shared)
    is_override = shared in owners and len({site.method.name for site in template.sites}) == 1
    return heirs is not None and len(heirs) <= _MOST_HEIRS_FOR_EACH_COPY * len(owners) and not is_override
