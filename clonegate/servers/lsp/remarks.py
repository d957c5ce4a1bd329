"""What an editor shows of a verdict, and what of it is kept while code is half typed."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from clonegate.java.drafts import whole_methods
from clonegate.java.source import FileState
from clonegate.records.methods import Lines, Method
from clonegate.records.verdict import Finding, Verdict
from clonegate.report.check import concise, wording
from clonegate.servers.lsp.texts import lines_of, moved_lines


class Spot(NamedTuple):
    path: str
    lines: Lines
    word: str = ""  # to underline in the first line; without one, all the lines are
    signature: str = ""  # of the method around it


class Remark(NamedTuple):
    spot: Spot
    level: Literal["warning", "information", "hint"]
    rule: str
    message: str
    related: tuple[tuple[Spot, str], ...] = ()
    finding: Finding | None = None  # None once the text has moved on from it

    @property
    def place(self) -> tuple[str, int]:
        return self.spot.path, self.spot.lines.start

    @property
    def spots(self) -> list[Spot]:
        return [self.spot, *(spot for spot, _ in self.related)]


def remarks_of(verdict: Verdict, open_paths: Collection[str]) -> Iterator[Remark]:
    reported = {finding.method for finding in verdict.findings}
    for finding in verdict.findings:
        block = finding.best.block
        own = _spot(finding.method, block and block.lines)
        matches = [(_spot(m.method, m.block and m.block.match_lines), m.method.signature) for m in finding.matches]
        level: Literal["warning", "information", "hint"]
        level = "hint" if finding.is_note else "warning" if finding.counted else "information"
        remark = Remark(own, level, wording.rule(finding), concise.message(finding, verdict), tuple(matches), finding)
        if own.path in open_paths:
            yield remark
        elif finding.best.method not in reported:  # of two new copies, the one that answers is in a closed file
            yield remark._replace(spot=matches[0][0], related=((own, finding.method.signature),))
    for missed in verdict.missed_twins:
        twins = ((_spot(twin, Lines(line, line)), f"{twin.signature} has the old code") for twin, line in missed.twins)
        spot = _spot(missed.method, Lines(missed.line, missed.line))
        yield Remark(spot, "information", "missed-twin", wording.missed_twin(missed), tuple(twins))
    for file in verdict.skipped:
        if file.reason not in (FileState.PARTLY_PARSED.reason, FileState.GENERATED.reason):
            yield Remark(Spot(file.path, Lines(1, 1)), "information", "skipped", f"not checked: {file.reason}")


def steadied(
    fresh: Sequence[Remark], shown: Sequence[Remark], texts: Mapping[str, str], earlier: Mapping[str, str]
) -> list[Remark]:
    """A remark neither comes nor goes while a method that it is about has a syntax error. It moves with its lines."""
    whole_in = cache(lambda path: whole_methods(texts[path]) if path in texts else None)
    moves_in = cache(
        lambda path: moved_lines(earlier[path], texts[path]) if path in earlier and path in texts else None
    )

    def is_settled(remark: Remark) -> bool:
        spots = (spot for spot in remark.spots[:2] if spot.signature)
        return all((whole := whole_in(spot.path)) is None or spot.signature in whole for spot in spots)

    kept = [remark for old in shown if not is_settled(old) and (remark := _moved(old, moves_in))]
    kept = [each for each in kept if each.spot.word in _first_line(each.spot, texts)]
    # A broken class header gives its methods other signatures, so the line tells which remarks are the same.
    taken = {remark.place for remark in kept}
    return [*kept, *(remark for remark in fresh if is_settled(remark) and remark.place not in taken)]


def _spot(method: Method, lines: Lines | None) -> Spot:
    signature_line = Lines(method.code_line, method.code_line)
    return Spot(method.path, lines or signature_line, "" if lines else method.name, method.signature)


def _first_line(spot: Spot, texts: Mapping[str, str]) -> str:
    return "".join(lines_of(texts.get(spot.path, ""))[spot.lines.start - 1 : spot.lines.start])


def _moved(remark: Remark, moves_in: Callable[[str], Mapping[int, int] | None]) -> Remark | None:
    """None if its lines have been deleted."""

    def moved(spot: Spot) -> Spot | None:
        if (moves := moves_in(spot.path)) is None:
            return spot
        left = [moves[line] for line in range(spot.lines.start, spot.lines.end + 1) if line in moves]
        return spot._replace(lines=Lines(left[0], left[-1])) if left else None

    related = tuple((now, text) for spot, text in remark.related if (now := moved(spot)))
    own = moved(remark.spot)
    return remark._replace(spot=own, related=related, finding=None) if own and related else None
