"""Chooses how to remove a clone: the first way, of several, whose conditions the sources prove."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, islice

from clonegate.java.facts.declared import MethodFacts, Visibility
from clonegate.java.rewriting.runs import shared_runs
from clonegate.java.rewriting.stretches import Stretch
from clonegate.project.project import Project
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.records.patches import Declined, Offer, Patch
from clonegate.records.scan import Part
from clonegate.refactor.patches.calling import call
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.diffs import file_change
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.extracting import extract
from clonegate.refactor.patches.frameworks import require_indifferent_to_its_method
from clonegate.refactor.patches.homes import Home, new_homes, shared_classes
from clonegate.refactor.patches.matching import Template, match, require_one_shape
from clonegate.refactor.patches.naming import helper_names
from clonegate.refactor.patches.sources import Site, Sources, site_of
from clonegate.refactor.patches.tidying import finished

LEAST_ATOMS = 24
LEAST_SHARE = 0.6  # of the cloned code, for a patch that leaves the rest in place
_MOST_RUNS_TRIED = 12


def members_of(method: Method, match: Match) -> list[Part]:
    block = match.block
    return [Part(method, block and block.lines), Part(match.method, block and block.match_lines)]


def offer(project: Project, members: Sequence[Part]) -> Offer | Declined:
    """Reads only the files in hand. The first member is the new one, and is the first to give way."""
    try:
        draft = _draft(Sources(project, searching=False), members)
    except Refusal as refusal:
        return refusal.declined
    return Offer(draft.action, draft.summary, cache(partial(plan, project, members)))


def plan(project: Project, members: Sequence[Part]) -> Patch | Declined:
    try:
        draft = _draft(Sources(project, searching=True), members)
        contents = finished(draft)
    except Refusal as refusal:
        return refusal.declined
    files = project.files
    changes = (file_change(path, files.read(path), new, files.encoding) for path, new in sorted(contents.items()))
    return Patch(draft.action, draft.summary, tuple(change for change in changes if change.old != change.new))


def _draft(sources: Sources, members: Sequence[Part]) -> Draft:
    refusals = []
    try:
        methods = [_method_of(sources, member) for member in members]
        for sites in _candidates(sources, members, methods):
            try:
                return _first_that_works(sources, sites())
            except Refusal as refusal:
                refusals.append(refusal)
    except RecursionError:
        raise Refusal(Failed.KIND, "the code is nested too deeply") from None
    raise refusals[0] if refusals else Refusal(Failed.LOGIC, "no run of whole statements is the same in each")


def _method_of(sources: Sources, member: Part) -> MethodFacts:
    sources.file(member.method.path)
    method = sources.facts(member.method.path).method_at(member.method.start_byte)
    if method is None or method.start_byte != member.method.start_byte:
        raise Refusal(Failed.KIND, f"`{member.method.qualified_name}` is an initializer")
    return method


def _candidates(
    sources: Sources, members: Sequence[Part], methods: list[MethodFacts]
) -> Iterator[Callable[[], list[Site]]]:
    """The whole bodies, and then the runs that cover most of what was found."""
    if any(one is not other and one.holds(other.place) for one in methods for other in methods):
        raise Refusal(Failed.KIND, "one copy is inside the other")
    if not any(member.block for member in members):
        yield lambda: list(map(sources.body, methods))
    codes = list(map(sources.code, methods))
    cloned = min(
        sum(member.lines.start <= atom.line <= member.lines.end for atom in code.atoms)
        for member, code in zip(members, codes, strict=True)
    )
    least = max(LEAST_ATOMS, int(LEAST_SHARE * cloned))
    for stretches in islice(shared_runs(codes, [member.block for member in members], least), _MOST_RUNS_TRIED):
        yield partial(_sites, stretches, methods)


def _sites(stretches: list[Stretch], methods: list[MethodFacts]) -> list[Site]:
    if any(a.file is b.file and a.start < b.end and b.start < a.end for a, b in combinations(stretches, 2)):
        raise Refusal(Failed.KIND, "the copies overlap")
    return list(map(site_of, stretches, methods))


def _first_that_works(sources: Sources, sites: list[Site]) -> Draft:
    require_one_shape(sites)
    for site in sites:
        require_indifferent_to_its_method(site, any(other.owner is not site.owner for other in sites))
    template, refusals = match(sources, sites), []
    for way in _ways(sources, template):
        draft = Draft(sources, sites[-1].stretch.file)
        try:
            way(draft)
            for path in draft.paths:
                draft.splices(path)
            return draft
        except Refusal as refusal:
            refusals.append(refusal)
    raise next((each for each in refusals if each.declined.condition != Failed.TARGET), refusals[0])


def _ways(sources: Sources, template: Template) -> Iterator[Callable[[Draft], None]]:
    """From the least change to the most."""
    older_first = [*range(1, len(template.sites)), 0]
    shared = shared_classes(sources.project, template.owners)
    parents = {found and found.target for found in map(sources.project.hierarchy.superclass, template.owners)}
    near = [
        each for each in shared if each in template.owners or each in template.owners[0].enclosing or parents == {each}
    ]

    def calls(widest: Visibility, targets: list[int]) -> Iterator[Callable[[Draft], None]]:
        return (partial(call, template=template, at=at, widest=widest) for at in targets)

    def extractions(homes: list[Home]) -> Iterator[Callable[[Draft], None]]:
        return (partial(extract, template=template, home=home, name=name) for home in homes for name in names)

    yield from calls("private", older_first[:-1] if len(template.owners) > 1 else older_first)
    names = helper_names(template)
    yield from calls("protected", [at for at in older_first if template.sites[at].owner in shared])
    yield from extractions(list(map(Home.of, near)))
    yield from calls("package", older_first[:-1])
    yield from calls("private", [0])
    yield from calls("public", older_first)
    yield from extractions([Home.of(each) for each in shared if each not in near and template.needs_instance])
    yield from extractions(
        [Home.of(template.sites[at].owner) for at in older_first if template.sites[at].owner not in near]
    )
    if not template.needs_instance:
        homes = new_homes(sources, list(template.sites))
        yield from extractions(homes)
