"""The ways to share a piece of code, in the order in which a reviewer would want them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

from clonegate.java.facts.declared import TypeFacts, Visibility
from clonegate.records.patches import Naming
from clonegate.refactor.patches.calling import call
from clonegate.refactor.patches.class_names import class_names
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.extracting import extract
from clonegate.refactor.patches.flaws import flaws_of_call, flaws_of_helper, reason_not_to_extract
from clonegate.refactor.patches.helper_classes import Found, existing_classes, new_classes
from clonegate.refactor.patches.helper_names import helper_names
from clonegate.refactor.patches.homes import Home, holds_helpers, is_named_for_helpers, shared_classes
from clonegate.refactor.patches.overrides import inherit
from clonegate.refactor.patches.sources import Sources
from clonegate.refactor.patches.templates import Template
from clonegate.refactor.patches.words import Suggestion

# When every way fails, the reason that is given is the one that rules out most.
_MOST_TELLING: list[str] = [Failed.FILE, Failed.TYPES, Failed.INSTANCE, Failed.WORTH, Failed.LIBRARY, *Failed]
_MOST_HEIRS_FOR_EACH_COPY = 3


class Way(NamedTuple):
    write: Callable[[], Draft]
    flaws: tuple[str, ...] = ()  # a grave one stands more than once
    is_least_change: bool = False  # so it keeps its place in the order, whatever its flaws


def best_draft(sources: Sources, template: Template, naming: Naming) -> Draft:
    """Of the ways that work, the first that has the fewest flaws. Only a plain call is not put off for its coupling."""
    ways = _Ways(sources, template, naming)
    refusals = []
    for way in _flawless_first(ways.named() if any(naming) else ways.all()):
        try:
            draft = way.write()
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            draft.flaws = tuple(dict.fromkeys([*way.flaws, *draft.flaws]))
            return draft
    # The user's own choice is the one whose failure they want explained.
    refusals += [] if any(naming) and refusals else [ways.refusal()]
    raise min(refusals, key=lambda refusal: _MOST_TELLING.index(refusal.declined.condition))


def crowded_home(sources: Sources, template: Template, draft: Draft) -> str | None:
    """A superclass of half the program is no place for what two of its subclasses share. This searches the tree."""
    home, owners = draft.home and draft.home.facts, template.owners
    if home is None or all(home in owner.enclosing for owner in owners) or holds_helpers(home):
        return None
    hierarchy = sources.project.hierarchy
    heirs = hierarchy.subtypes(home)
    if heirs is None or len(heirs) > _MOST_HEIRS_FOR_EACH_COPY * len(owners):
        return f"many other classes would inherit the helper from `{home.name}`"
    others = (each for each in heirs if set(hierarchy.lineage(each)).isdisjoint(owners))
    if any(method.name == draft.helper for each in others for method in each.methods):
        return f"other subclasses of `{home.name}` do it in their own way, so it may be no default"
    return None


def _flawless_first(ways: Iterable[Way]) -> Iterator[Way]:
    """Lazily, since finding the later ways costs more."""
    flawed = []
    for way in ways:
        if way.flaws and not way.is_least_change:
            flawed.append(way)
        else:
            yield way
    yield from sorted(flawed, key=lambda way: len(way.flaws))


class _Ways:
    def __init__(self, sources: Sources, template: Template, naming: Naming) -> None:
        self.sources, self.template, self.naming = sources, template, naming
        self.sites, self.owners = template.sites, template.owners
        self.shared = shared_classes(sources.project, self.owners)
        self.near = list(filter(self._is_near, self.shared))
        self.problem = reason_not_to_extract(template, bool(self.near))
        self._hopeless: dict[Home, Refusal] = {}

    def all(self) -> Iterator[Way]:
        sites, originals, new = self.sites, list(range(1, len(self.sites))), [0]
        above = [at for at in (*originals, *new) if sites[at].owner in self.shared]
        in_helpers = [at for at in (*originals, *new) if holds_helpers(sites[at].owner)]
        if len(self.owners) > 1:
            yield from (Way(partial(self._drafted, partial(inherit, at=at))) for at in above)
        # Of the methods that can be called as they are, one that is meant for it comes first.
        yield from self._calls("private", (at for at in originals if self._is_meant_for_calls(at)))
        yield from self._calls("private", new * (len(self.owners) == 1))
        yield from self._calls("protected", above)
        yield from self._extractions((Home.of(each), ()) for each in self.near)
        yield from self._calls("private", (at for at in in_helpers if sites[at].method.visibility == "public"))
        yield from self._calls("package", originals)
        yield from self._calls("private", new)
        yield from self._calls("public", in_helpers)
        yield from self._extractions(self._homes_outside())
        for at in (at for at in (*originals, *new) if at not in in_helpers):
            yield from self._calls("public", [at], *[f"`{sites[at].owner.name}` gains a public static method"] * 2)
        yield from self._extractions(self._makeshift_homes())

    def named(self) -> Iterator[Way]:
        """Only those that give the user's names."""
        homes: Iterable[Found] = [(Home.of(each), ()) for each in self.near]
        homes = [*homes, *self._homes_outside(), *self._makeshift_homes()]
        if wanted := self.naming.owner:
            own = [(Home.of(each), ()) for each in (*self.shared, *self.owners) if each.name == wanted]
            homes = own or [(home, ()) for home, _ in homes if home.name == wanted]
        return self._extractions(homes)

    def refusal(self) -> Refusal:
        template = self.template
        if template.needs_instance and not self.near:
            used = f"`{template.instance_name}`" if template.instance_name else "a type variable"
            return Refusal(Failed.OBJECT, f"the code uses {used}, and no superclass is there for just these classes")
        if self.problem:
            return Refusal(Failed.WORTH, self.problem)
        named = f" named `{self.naming.owner}`" if self.naming.owner else ""
        return Refusal(Failed.TARGET, f"no class{named} that both can reach is a fit home for it")

    @cached_property
    def _names(self) -> list[Suggestion]:
        return [Suggestion(self.naming.method, True)] if self.naming.method else helper_names(self.template)

    @cached_property
    def _flaws(self) -> tuple[str, ...]:
        return tuple(flaws_of_helper(self.template, bool(self.near)))

    def _homes_outside(self) -> Iterator[Found]:
        template, owners = self.template, self.owners
        if template.needs_instance or template.is_partial or self.problem or not self._names:
            return
        is_needless = any(each in owners or each in owners[0].enclosing for each in self.shared)
        needless = ("the helper leaves the class that has both copies",) * 2 * is_needless
        site = self.sites[-1]
        if site.is_whole_method and sum(each.name == site.method.name for each in site.owner.methods) > 1:
            needless += (f"{site.label} is parted from its overload",)
        for owner in filter(holds_helpers, owners[::-1]):
            yield from [(Home.of(owner), self._doubts_about(owner))] if owner not in self.near else []
        names = (
            [Suggestion(self.naming.owner, True)] if self.naming.owner else class_names(self.sites, self._names[0].name)
        )
        existing = existing_classes(self.sources, self.sites, names, "" if self.naming.owner else self._names[0].name)
        yield from (
            (home, needless + flaws) for home, flaws in chain(existing, new_classes(self.sources, self.sites, names))
        )

    def _doubts_about(self, owner: TypeFacts) -> tuple[str, ...]:
        is_own = all(each.package == owner.package for each in self.owners)
        return () if is_own and is_named_for_helpers(owner) else (f"`{owner.name}` may not be where it belongs",)

    def _makeshift_homes(self) -> Iterator[Found]:
        for each in (each for each in self.shared if each not in self.near):
            yield Home.of(each), (f"`{each.name}` is not there for just these classes",)
        for each in (each for each in self.owners[::-1] if each not in self.near and not holds_helpers(each)):
            yield Home.of(each), (f"the other class comes to depend on `{each.name}`",) * 3

    def _calls(self, widest: Visibility, targets: Iterable[int], *flaws: str) -> Iterator[Way]:
        for at in (at for at in targets if self.sites[at].stretch.does_all_of_its_method):
            if not set(self.owners).isdisjoint(self.sources.project.hierarchy.ancestors(self.sites[at].owner)):
                continue  # a class should not know its subclasses
            write = partial(self._drafted, partial(call, at=at, widest=widest))
            found = (*flaws, *flaws_of_call(self.template, at))
            coupling = f"the other class comes to depend on `{self.sites[at].owner.name}`"
            is_exposed = widest == "public" and len({owner.package for owner in self.owners}) > 1
            is_apt = self._is_meant_for_calls(at) and (not is_exposed or self._is_known_to_all(at))
            yield Way(write, found if is_apt else (*found, coupling), is_least_change=not found)

    def _is_meant_for_calls(self, at: int) -> bool:
        site = self.sites[at]
        if site.owner in self.shared or len({each.path for each in self.owners}) == 1:
            return True
        if holds_helpers(site.owner):
            return is_named_for_helpers(site.owner) or self._is_known_to_all(at)
        return (
            site.method.visibility == "public"
            and self._is_known_to_all(at)
            and not any(map(holds_helpers, self.owners))
        )

    def _is_known_to_all(self, at: int) -> bool:
        name = self.sites[at].owner.enclosing[-1].name
        return all(site.stretch.file.offsets_of(name) for site in self.sites)

    def _extractions(self, homes: Iterable[Found]) -> Iterator[Way]:
        for home, flaws in () if self.problem else homes:
            for name in self._names:
                is_pulled_up = home.facts in self.near and {site.method.name for site in self.sites} == {name.name}
                is_apt = name.evident or (is_pulled_up and self.template.in_one_order())
                guess = () if is_apt else (f"the name `{name.name}` is a guess",)
                yield Way(partial(self._extracted, home, name.name), (*guess, *self._flaws, *flaws))

    def _extracted(self, home: Home, name: str) -> Draft:
        if home not in self._hopeless:
            try:
                return self._drafted(partial(extract, home=home, name=name))
            except Refusal as refusal:
                if refusal.declined.condition == Failed.TAKEN:
                    raise
                self._hopeless[home] = refusal
        raise self._hopeless[home]

    def _drafted(self, write: Callable[[Draft, Template], None]) -> Draft:
        draft = Draft(self.sources, self.sites[-1].stretch.file)
        write(draft, self.template)
        for path in draft.paths:
            draft.splices(path)  # refuses those that overlap
        return draft

    def _is_near(self, shared: TypeFacts) -> bool:
        owners: Sequence[TypeFacts] = self.owners
        if shared in owners or all(shared in owner.enclosing for owner in owners):
            return True
        parents = (self.sources.project.hierarchy.superclass(owner) for owner in owners)
        is_parent = all(found and found.target is shared for found in parents)
        is_in_package = all(owner.package == shared.package for owner in owners)
        return is_parent + is_in_package + self.template.needs_instance >= 2
