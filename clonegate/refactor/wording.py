"""The phrases that advice is made of."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from clonegate.detect.explaining import quoting
from clonegate.java.comparing.contrast import Difference, lines_in
from clonegate.java.facts.declared import TypeFacts
from clonegate.project.modules import SourceSet
from clonegate.project.namesakes import UnlikeType
from clonegate.project.sides import Side
from clonegate.records.advice import Advice

LONGEST_EXCERPT = 44


def code(text: str) -> str:
    """Whole, since it is to be typed."""
    return quoting.code(text, len(text))


def listed(phrases: Iterable[str], most: int | None = None) -> str:
    """Without `most`, it names all."""
    return quoting.listed(list(dict.fromkeys(phrases)), most)


def named(noun: str, names: Sequence[str]) -> str:
    """Such as "the fields `a` and `b`", or "" for no names."""
    return f"the {noun}{'s' * (len(set(names)) > 1)} {listed(map(code, names))}" if names else ""


def type_name(facts: TypeFacts) -> str:
    """An anonymous class goes by the class around it."""
    return ".".join(around.name for around in reversed(facts.enclosing) if around.name)


def module_name(source_set: SourceSet) -> str:
    name = source_set.module.name
    module = f"module {name}" if name else "the top module"
    return f"the {source_set.name} sources of {module}" if source_set.name != "main" else module


def alternatives(difference: Difference) -> str:
    """As the thing that a parameter stands for. What is too long to quote whole also goes by its lines."""
    here, there = difference.here, difference.there
    if not (here and there):
        lacking = "there" if here else "here"
        return f"{quoting.code(here or there, LONGEST_EXCERPT)} ({lines_of([difference])}, nothing {lacking})"
    if not difference.lines and here == there:
        return f"{code(here)} (each side's own)"
    if not difference.lines or (here != there and max(len(here), len(there)) <= LONGEST_EXCERPT):
        return f"{code(here)} ({code(there)} there)"
    own, others = map(line_list, lines_in([difference]))
    start = "" if difference.kind == "statement" else f"{quoting.code(here, LONGEST_EXCERPT)} on "
    return f"{start}{own} ({others} there)"


def both_types(unlike: UnlikeType) -> str:
    """Namesakes go by as much of their full names as tells them apart."""
    here, there = unlike.here, unlike.there
    if here == there:
        own, other = unlike.own, unlike.other
        if own.name == other.name or "|" in own.name + other.name:
            return f"each side's own {code(here)}"
        nested = (own.target.nested_name, other.target.nested_name) if own.target and other.target else ("", "")
        here, there = nested if nested[0] != nested[1] else (own.name, other.name)
    return f"{code(here)} here, {code(there)} there"


def lines_of(differences: Sequence[Difference]) -> str:
    """Such as "lines 3 and 7-9 here, line 20 there". A constant that only has one name goes by that."""
    found = on_both_sides(lines_in(differences))
    constants = (code(each.here.rpartition(".")[2]) for each in differences if not (each.lines or each.lines_there))
    return ", ".join(filter(None, [*found, listed(constants)]))


def on_both_sides(lines: tuple[set[int], set[int]]) -> list[str]:
    return [f"{line_list(own)} {where}" for own, where in zip(lines, ("here", "there"), strict=True) if own]


def line_list(lines: Iterable[int]) -> str:
    """Such as "lines 3 and 7-9". It never stops short."""
    ordered = sorted(lines)
    runs = ([line for _, line in run] for _, run in groupby(enumerate(ordered), lambda each: each[1] - each[0]))
    spans = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return f"line{'s' * (len(ordered) > 1)} {listed(spans)}"


def series(phrases: list[str]) -> str:
    """Of phrases that may hold lists themselves. Empty ones are left out."""
    phrases = list(filter(None, phrases))
    return ", and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def located(facts: TypeFacts, here: Side, there: Side) -> str:
    """With its module where several are in play, and else with its package if its name alone is ambiguous."""
    source_set = here.project.modules.source_set(facts.path)
    if len({source_set.module, here.source_set.module, there.source_set.module}) > 1:
        return f"{code(type_name(facts))} in {module_name(source_set)}"
    ambiguous = len(here.project.files.named(f"{facts.enclosing[-1].name}.java")) > 1 and facts is not here.owner
    return code(".".join(filter(None, [facts.package * ambiguous, type_name(facts)])))


def method_name(side: Side, seen_from: Side) -> str:
    name = code(f"{type_name(side.owner)}.{side.method.name}")
    return (
        name if side.source_set.module == seen_from.source_set.module else f"{name} of {module_name(side.source_set)}"
    )


def plain_merge(original: str) -> Advice:
    """Where nothing more has been worked out."""
    return Advice("merge", f"merge by hand with {code(original)}")
