"""Chooses the code that a patch takes out of a clone: the whole bodies if it can, or else a run of statements."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice
from operator import attrgetter
from typing import TYPE_CHECKING, NoReturn

from rapidfuzz.distance import LCSseq

from clonegate.java.facts.declared import MethodFacts
from clonegate.java.rewriting.atoms import Atom
from clonegate.java.rewriting.runs import run_within, shared_runs
from clonegate.java.rewriting.stretches import Stretch
from clonegate.project.project import Project
from clonegate.records.methods import Lines
from clonegate.records.parts import Part
from clonegate.records.patches import Naming
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.frameworks import require_indifferent_to_its_method
from clonegate.refactor.patches.matching import match, require_one_shape
from clonegate.refactor.patches.screening import USUAL_BAR, Bar, bar_for, may_differ_in_expressions, may_share_a_run
from clonegate.refactor.patches.sources import Site, Sources, site_of
from clonegate.refactor.patches.templates import Template

if TYPE_CHECKING:
    from clonegate.refactor.patches.draft import Draft

LEAST_ATOMS = 24
_FILLING = 0.6  # of a method, for an anonymous class that stands for it
_MOST_RUNS_TRIED = 12

Matched = Callable[[], Template]


def drafted(project: Project, members: Sequence[Part], naming: Naming, searching: bool) -> "Draft":
    sources, refusals = Sources(project, searching), []
    try:
        for matched in _templates(sources, members):
            try:
                return _best_draft(sources, matched(), naming)
            except Refusal as refusal:
                refusals.append(refusal)
    except RecursionError:
        raise Refusal(Failed.KIND, "the code is nested too deeply") from None
    raise refusals[0]


def _best_draft(sources: Sources, template: Template, naming: Naming) -> "Draft":
    from clonegate.refactor.patches.ways import best_draft, crowded_home  # many clones fit no template

    draft = best_draft(sources, template, naming)
    if sources.searching and (flaw := crowded_home(sources, template, draft)):
        draft.flaws += (flaw,)
    return draft


def _method_of(sources: Sources, member: Part) -> MethodFacts:
    sources.file(member.method.path)
    method = sources.facts(member.method.path).method_at(member.method.start_byte)
    if method is None or method.start_byte != member.method.start_byte:
        raise Refusal(Failed.KIND, f"`{member.method.qualified_name}` is no method or constructor")
    return method


def _methods_of(sources: Sources, members: Sequence[Part]) -> list[MethodFacts]:
    """A method that does little but make an anonymous class stands for that class's method, unless all do."""
    methods = [_method_of(sources, member) for member in members]
    inner = [_filling(sources, method) for method in methods]
    return methods if all(inner) else [found or method for found, method in zip(inner, methods, strict=True)]


def _filling(sources: Sources, method: MethodFacts) -> MethodFacts | None:
    types = (each for each in sources.facts(method.path).types if not each.name and method.holds(each.place))
    inner = (found for each in types for found in each.methods if found.has_body)
    least = _FILLING * len(sources.code(method).atoms)
    return next((found for found in inner if len(sources.code(found).atoms) >= least), None)


def _templates(sources: Sources, members: Sequence[Part]) -> Iterator[Matched]:
    """The whole bodies, the runs that are most of the clone, all that was found with lambdas, and last smaller runs."""
    methods = _methods_of(sources, members)
    if any(one is not other and one.holds(other.place) for one in methods for other in methods):
        raise Refusal(Failed.KIND, "one copy is inside the other")
    found = map(run_within, map(sources.code, methods), (member.lines for member in members))
    as_found = [each for each in found if each]
    if len(as_found) < len(members):
        raise Refusal(Failed.KIND, "what they share is no run of whole statements")
    if may_share_a_run(members) and not any(member.block for member in members):
        yield partial(_matched, sources, as_found, methods)
    yield from _runs(sources, members, methods, USUAL_BAR) if may_share_a_run(members, USUAL_BAR) else ()
    if may_differ_in_expressions(members) and _are_apart(as_found):
        yield partial(_with_lambdas, sources, as_found, methods)
    else:
        yield partial(_first_difference, as_found, methods)
    if (bar := bar_for(members)) != USUAL_BAR and may_share_a_run(members):
        yield from (partial(_partly, matched) for matched in _runs(sources, members, methods, bar))


def _runs(sources: Sources, members: Sequence[Part], methods: list[MethodFacts], bar: Bar) -> Iterator[Matched]:
    codes, found = list(map(sources.code, methods)), [member.lines for member in members]
    cloned = min(len(_within(code.atoms, lines)) for code, lines in zip(codes, found, strict=True))
    runs = shared_runs(codes, [member.block for member in members], max(LEAST_ATOMS, int(bar.least_share * cloned)))
    for stretches in islice(filter(_are_apart, runs), _MOST_RUNS_TRIED):
        if _still_shared(stretches[:2], found) <= bar.most_atoms_left:
            yield partial(_matched, sources, stretches, methods)


def _partly(matched: Matched) -> Template:
    template = matched()
    template.is_partial = True
    return template


def _matched(sources: Sources, stretches: list[Stretch], methods: list[MethodFacts]) -> Template:
    return match(sources, _sites(stretches, methods))


def _with_lambdas(sources: Sources, stretches: list[Stretch], methods: list[MethodFacts]) -> Template:
    from clonegate.refactor.patches.folding import match_with_lambdas

    sites = _sites(stretches, methods)
    try:
        return match_with_lambdas(sources, *sites)
    except Refusal:
        require_one_shape(sites)  # its reason says more
        raise


def _first_difference(stretches: list[Stretch], methods: list[MethodFacts]) -> NoReturn:
    require_one_shape(_sites(stretches, methods))
    raise Refusal(Failed.LOGIC, "too few of their statements are the same")


def _are_apart(stretches: Sequence[Stretch]) -> bool:
    return not any(a.file is b.file and a.start < b.end and b.start < a.end for a, b in combinations(stretches, 2))


def _within(atoms: Sequence[Atom], lines: Lines) -> Sequence[Atom]:
    line = attrgetter("line")
    return atoms[bisect_left(atoms, lines.start, key=line) : bisect_right(atoms, lines.end, key=line)]


def _still_shared(stretches: Sequence[Stretch], found: Sequence[Lines]) -> int:
    """The atoms that two copies would have in common without these runs."""
    rests = (
        [atom.shape for atom in _within([*each.code.atoms[: each.first], *each.code.atoms[each.stop :]], lines)]
        for each, lines in zip(stretches, found, strict=False)
    )
    return LCSseq.similarity(*rests)


def _sites(stretches: list[Stretch], methods: list[MethodFacts]) -> list[Site]:
    sites = list(map(site_of, stretches, methods))
    for site in sites:
        require_indifferent_to_its_method(site, any(other.owner is not site.owner for other in sites))
    return sites
