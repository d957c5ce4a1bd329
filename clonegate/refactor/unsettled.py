"""What a merge by hand must settle: the lines, inputs and types that differ."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from clonegate.java.analysis import analysed
from clonegate.java.comparing.contrast import lines_in
from clonegate.project.namesakes import UnlikeType, unlike_types
from clonegate.project.sides import Side
from clonegate.refactor.obstacles import BothLines
from clonegate.refactor.pairs import Pair
from clonegate.refactor.wording import alternatives, both_types, code, listed, named, on_both_sides


def differing_lines(pair: Pair) -> BothLines:
    """Those of the differences that matter, less the lines of them that both sides have."""
    own, others = pair.comparison.differing_lines
    types = [each for each in pair.contrast.differences if each.kind == "type" and pair.unlike_types]
    found: BothLines = set(), set()
    for each in (*pair.differences, *types):
        ranges = lines_in([each])
        narrowed = ranges[0] & own, ranges[1] & others
        for lines, more in zip(found, narrowed if any(narrowed) else ranges, strict=True):
            lines.update(more)
    if any(each.kind == "order" for each in pair.differences):
        return found
    # A line that the other has as often may only have been left over by the lines around it.
    texts = [_texts_by_line(side) for side in (pair.here, pair.there)]
    counts = [Counter(each.values()) for each in texts]
    own, others = (
        {line for line in lines if counts[at][texts[at][line]] > counts[1 - at][texts[at][line]]}
        for at, lines in enumerate(found)
    )
    return (own, others) if own or others else found


def _texts_by_line(side: Side) -> dict[int, str]:
    """Of the whole method, without comments and spaces."""
    analysis, texts = analysed(side.method), defaultdict[int, str](str)
    for line, token in zip(analysis.lines, analysis.tokens, strict=True):
        for more, piece in enumerate(token.split("\n")):
            texts[side.method.code_line + line + more] += piece.strip()
    return texts


def unsettled(pair: Pair, told: list[UnlikeType]) -> list[str]:
    """Every line that differs, and what differs where the lines do not show it."""
    found = on_both_sides(differing_lines(pair))
    ours = {own: theirs for theirs, own in pair.contrast.names.items()}
    sides = (pair.here, pair.there, "here", ours), (pair.there, pair.here, "there", pair.contrast.names)
    for side, rival, where, partners in sides:
        if alone := _inputs_alone(side, rival, partners):
            found.append(f"{named('input', alone)} (only {where})")
    found += (alternatives(each) for each in pair.differences if not (each.lines or each.lines_there))
    known = {each.key for each in told}
    types = (
        f"a type in the declaration of {what} ({both_types(each)})"
        for what, each in unlike_at_the_edges(pair)
        if each.key not in known
    )
    return list(dict.fromkeys([*found, *types]))


def unlike_at_the_edges(pair: Pair) -> Iterator[tuple[str, UnlikeType]]:
    """Of what comes in and goes out, which the lines do not show."""
    here, there = pair.here, pair.there
    inputs = [
        (own, theirs)
        for theirs, own in pair.contrast.names.items()
        if own in _inputs(here) and theirs in _inputs(there) and (own == theirs or own in pair.shared_locals)
    ]
    fields = [(name, name) for name in pair.fields] if not pair.is_one_class else []
    for own, theirs in (*inputs, *fields):
        written, other_written = here.type_of(own), there.type_of(theirs)
        if written and other_written and (unlike := next(unlike_types(pair.project, written, other_written), None)):
            yield listed(map(code, (own, theirs))), unlike
    if here.facts and there.facts and (not here.span or here.flow.returns):
        results = (
            (here.facts.return_type or "void", pair.places[0]),
            (there.facts.return_type or "void", pair.places[1]),
        )
        for unlike in islice(unlike_types(pair.project, *results), 1):
            yield "the result", unlike


def _inputs(side: Side) -> list[str]:
    return list(side.flow.takes if side.span or not side.facts else (each.name for each in side.facts.parameters))


def _inputs_alone(side: Side, rival: Side, partners: dict[str, str]) -> list[str]:
    """Those that its code reads, and for which no input of the rival, by its name or its type, could stand."""
    own, others = _inputs(side), _inputs(rival)
    spare = {rival.locals.get(name) for name in others if name not in {partners.get(each) for each in own}}
    analysis = analysed(side.part)
    read = set(analysis.tokens[0 if side.span else analysis.body.start :])
    return [name for name in own if name in read - {*partners, *rival.locals} and side.locals.get(name) not in spare]
