"""The phrases that advice is made of."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from clonegate.detect.explaining import quoting
from clonegate.java.comparing.contrast import Difference
from clonegate.java.facts.declared import TypeFacts
from clonegate.project.modules import SourceSet
from clonegate.refactor.sides import Side

LONGEST_EXCERPT = 44
MOST_LISTED = 4


def code(text: str) -> str:
    """Whole, since it is to be typed."""
    return quoting.code(text, len(text))


def listed(phrases: Iterable[str], most: int = MOST_LISTED) -> str:
    return quoting.listed(list(dict.fromkeys(phrases)), most)


def named(noun: str, names: Sequence[str], most: int | None = None) -> str:
    """Such as "the fields `a` and `b`", or "" for no names. Without `most`, it names all."""
    return f"the {noun}{'s' * (len(names) > 1)} {listed(map(code, names), most or len(names))}" if names else ""


def type_name(facts: TypeFacts) -> str:
    """An anonymous class goes by the class around it."""
    return ".".join(around.name for around in reversed(facts.enclosing) if around.name)


def module_name(source_set: SourceSet) -> str:
    name = source_set.module.name
    module = f"module {name}" if name else "the top module"
    return f"the {source_set.name} sources of {module}" if source_set.name != "main" else module


def alternatives(difference: Difference) -> str:
    """As the thing that a parameter stands for."""
    if not (difference.here and difference.there):
        excerpt = quoting.code(difference.here or difference.there, LONGEST_EXCERPT)
        return f"{excerpt} (only {lines_of([difference])})"
    is_cut = max(len(difference.here), len(difference.there)) > LONGEST_EXCERPT
    if is_cut and difference.kind == "statement":  # a quotation would not show where they end
        first, last = difference.lines_there
        here, there = line_list(range(difference.line, difference.last_line + 1)), line_list(range(first, last + 1))
        return f"{here} ({there} there)"
    return "{} ({} there)".format(*quoting.contrasted(difference.here, difference.there, LONGEST_EXCERPT))


def lines_of(differences: Sequence[Difference]) -> str:
    """Such as "lines 3 and 7-9 here, line 20 there"."""
    found = []
    own = [span for each in differences if each.here for span in ((each.line, each.last_line), *each.again)]
    others = [span for each in differences if each.there for span in (each.lines_there, *each.again_there)]
    for where, all_spans in (("here", own), ("there", others)):
        spans = sorted(span for span in all_spans if span[0])
        if lines := list(dict.fromkeys(f"{first}-{last}" if last > first else str(first) for first, last in spans)):
            found.append(f"line{'s' * (len(lines) > 1 or '-' in lines[0])} {listed(lines, len(lines))} {where}")
    named_only = (quoting.code(each.here) for each in differences if not each.line)  # constants, which differ elsewhere
    return ", ".join([*found, *filter(None, [listed(named_only, 1)])])


def line_list(lines: Iterable[int]) -> str:
    """Such as "lines 3 and 7-9". It never stops short."""
    ordered = sorted(lines)
    runs = ([line for _, line in run] for _, run in groupby(enumerate(ordered), lambda each: each[1] - each[0]))
    spans = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return f"line{'s' * (len(ordered) > 1)} {listed(spans, len(spans))}"


def series(phrases: list[str]) -> str:
    """Of phrases that may hold lists themselves."""
    return ", and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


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
