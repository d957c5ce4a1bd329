"""The last resort for two copies that differ in an expression or two: each passes its own as a lambda."""

from clonegate.java.rewriting.atoms import Atom, Kind
from clonegate.java.rewriting.expressions import atoms_in, with_differences_folded
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.functions import has_lambdas, result_type
from clonegate.refactor.patches.matching import match
from clonegate.refactor.patches.meanings import Scope
from clonegate.refactor.patches.sources import Site, Sources
from clonegate.refactor.patches.templates import Template

MOST_LAMBDAS = 2  # a call with more is harder to read than the copy was
MOST_SHARE = 0.4  # of a copy's atoms, that may move into its lambdas
_MOST_TRIES = 8


def match_with_lambdas(sources: Sources, one: Site, other: Site) -> Template:
    sites, unlike = (one, other), set[int]()
    scopes = [Scope(sources.project, site.place) for site in sites]

    def fits(expressions: tuple[Atom, Atom]) -> bool:
        found = result_type(one, scopes[0], expressions[0])
        counterpart = found and result_type(other, scopes[1], expressions[1])
        return found is not None and counterpart is not None and found.key == counterpart.key

    for _ in range(_MOST_TRIES):
        folded = with_differences_folded(one.stretch, other.stretch, unlike, fits)
        if folded is None or not all(map(_is_mostly_shared, sites, (each.atoms for each in folded))):
            break
        try:
            template = match(sources, [one._replace(stretch=folded[0]), other._replace(stretch=folded[1])])
        except Refusal as refusal:
            if refusal.offset is None or refusal.offset in unlike:
                break
            unlike.add(refusal.offset)
            continue
        if 0 < template.lambdas <= MOST_LAMBDAS and all(has_lambdas(sources, site) for site in sites):
            return template
        break
    raise Refusal(Failed.LOGIC, "their differences cannot be passed as lambdas")


def _is_mostly_shared(site: Site, atoms: list[Atom]) -> bool:
    moved = sum(len(atoms_in(atom, site.stretch.code)) for atom in atoms if atom.kind is Kind.EXPRESSION)
    return moved <= MOST_SHARE * len(site.stretch.atoms)
