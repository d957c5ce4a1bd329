"""What is worked out only for the groups that a report shows: advice, tables of values, and aligned code."""

import os
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from clonegate.ci.hosting import hosted
from clonegate.features.lexicon import Lexicon
from clonegate.forks import in_batches
from clonegate.parallel import batches_of
from clonegate.records.advice import Advice
from clonegate.records.clones import Explanation, Match
from clonegate.records.scan import MOST_COPIES, Group, Link, Scan, ValueTable
from clonegate.scan.notebook import content_of, key_of
from clonegate.scan.savings import values_of
from clonegate.scan.survey import Survey
from clonegate.snapshot.base import Snapshot

if TYPE_CHECKING:
    from clonegate.project.project import Project

Result = TypeVar("Result")
LINKS_FOR_A_WORKER, LINKS_FOR_A_FORK = 150, 4
MOST_ADVISED_ON_A_PAGE = 2_000  # pairs; advice costs several times what judging a pair does


@dataclass
class _Reader:
    """Each worker gets one, and keeps what it has learned of the project from batch to batch."""

    files: Snapshot
    encoding: str
    lexicon: Lexicon

    @classmethod
    def of(cls, survey: Survey) -> "_Reader":
        return cls(survey.sources.files, survey.settings.encoding, survey.model.lexicon)

    @cached_property
    def project(self) -> "Project":
        from clonegate.project.project import Project

        return Project(self.files, self.encoding)

    def advice(self, if_fixable: Set[Link], link: Link) -> Advice | None:
        """What `check` would say."""
        from clonegate.refactor.advice import advise, advise_a_patch

        match = Match(link.match.method, link.type, link.score, link.block)
        advised = (advise_a_patch if link in if_fixable else advise)(self.project, link.part.method, [match])
        return advised and advised.advice

    def explanation(self, link: Link) -> Explanation:
        from clonegate.detect.explain import explain

        return explain(self.lexicon, *link.methods, link.cut and link.cut.spans, self.project)


def for_top(scan: Scan, survey: Survey, top: int | None, *, only_text: bool) -> Scan:
    """For the first groups and their first copies, or for all. Text advises on a later copy only if it is fixable."""
    groups = (*_with_values(scan.groups[:top], survey), *(scan.groups[top:] if top else ()))
    links = [copy.link for group in groups[:top] for copy in group.copies[: top and MOST_COPIES]]
    later = {copy.link for group in groups[:top] for copy in group.copies[1:]} if only_text else set()
    return replace(scan, groups=groups, advice=_advice(links, survey, later))


def for_page(scan: Scan, survey: Survey, top: int | None) -> Scan:
    groups, repository = tuple(_with_values(scan.groups, survey)), survey.sources.repository
    links = [link for group in groups for link in group.shown_links]
    copies = [copy.link for group in groups for copy in group.copies]
    explanations = _each(_Reader.of(survey).explanation, "aligning", links)
    return replace(
        scan,
        groups=groups,
        explanations=dict(zip((link.id for link in links), explanations, strict=True)),
        advice=_advice(list(dict.fromkeys([*copies, *links]))[: top and MOST_ADVISED_ON_A_PAGE], survey),
        hosted=repository and hosted(repository, survey.sources.files, os.environ),
    )


def _advice(links: Sequence[Link], survey: Survey, if_fixable: Set[Link] = frozenset()) -> dict[Link, Advice]:
    """It can rest on any file, so it is remembered only for as long as none changes."""
    if not links:
        return {}
    files = survey.sources.files.files()
    state = key_of([survey.settings.encoding, *files, *files.values()])
    keys = [
        key_of((state, f"{link.id}{link.type}{link.part.method.place}{link.block}{link in if_fixable}"))
        for link in links
    ]
    work = partial(_Reader.of(survey).advice, if_fixable)
    answers = survey.notebook.answers(keys, links, partial(_each, work, "advising on"))
    survey.notebook.save()
    found = {link: Advice(*answer) for link, answer in zip(links, answers, strict=True) if answer}
    # `fix` works only in a repository.
    return found if survey.sources.repository else {pair: one._replace(fixable=False) for pair, one in found.items()}


def _with_values(groups: Sequence[Group], survey: Survey) -> Iterator[Group]:
    families = [list(map(group.parts.__getitem__, family)) for group in groups for family in group.families]
    keys = [key_of(["values", *map(content_of, parts)]) for parts in families]
    answers = iter(survey.notebook.answers(keys, families, partial(map, values_of)))
    for group in groups:
        tables = [ValueTable(family, tuple(map(tuple, next(answers)))) for family in group.families]
        yield replace(group, values=tuple(table for table in tables if table.rows))


def _each(work: Callable[[Link], Result], verb: str, links: Sequence[Link]) -> list[Result]:
    """Links come by rank. They are worked on by place, so that neighbours share the files that were read for them."""
    are_few, by_place = len(links) <= LINKS_FOR_A_WORKER, sorted(links, key=lambda link: link.match.method.place)
    batches = batches_of(by_place, LINKS_FOR_A_FORK if are_few else LINKS_FOR_A_WORKER)
    results = in_batches(partial(_all, work), batches, f"{verb} {len(links):,} pairs", are_few=are_few)
    answers = dict(zip(by_place, chain.from_iterable(results), strict=True))
    return [answers[link] for link in links]


def _all(work: Callable[[Link], Result], links: Sequence[Link]) -> list[Result]:
    return list(map(work, links))
