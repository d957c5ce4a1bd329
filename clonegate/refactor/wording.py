"""The phrases that advice is made of."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Prefix

from clonegate.java.comparing.contrast import Difference
from clonegate.java.facts.declared import TypeFacts
from clonegate.project.modules import SourceSet
from clonegate.refactor.sides import Side

LONGEST_CODE = 44
MOST_LISTED = 4
_LEAD_IN = 6  # characters kept before the first that differs
_WORD = re.compile(r"\w+")


def code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"


def listed(phrases: Iterable[str], most: int = MOST_LISTED) -> str:
    """Says so if it leaves any out."""
    shown = list(dict.fromkeys(phrases))
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def named(noun: str, names: Sequence[str]) -> str:
    """Such as "the fields `a` and `b`", or "" for no names."""
    return f"the {noun}{'s' * (len(names) > 1)} {listed(map(code, names))}" if names else ""


def type_name(facts: TypeFacts) -> str:
    """An anonymous class goes by the class around it."""
    return ".".join(around.name for around in reversed(facts.enclosing) if around.name)


def module_name(source_set: SourceSet) -> str:
    name = source_set.module.name
    module = f"module {name}" if name else "the top module"
    return f"the {source_set.name} sources of {module}" if source_set.name != "main" else module


def excerpt(text: str, other: str = "") -> str:
    """Shortened between words, but never before the place where it parts from `other`."""
    if len(text) > LONGEST_CODE and (parting := Prefix.similarity(text, other)) > LONGEST_CODE // 2:
        starts = (word.start() for word in _WORD.finditer(text, 0, parting + 1))
        start = max((at for at in starts if at <= parting - _LEAD_IN), default=0)
        text = f"...{text[start:]}" if start else text
    if len(text) > LONGEST_CODE:
        cut = _WORD.search(text, LONGEST_CODE - 8)
        end = min(cut.end() if cut else 0, LONGEST_CODE + 24) or LONGEST_CODE
        text = text[:end] + "..." * (end < len(text))
    return code(text)


def alternatives(difference: Difference) -> str:
    """As the thing that a parameter stands for."""
    _, here, there, line, _ = difference
    if not (here and there):
        return f"{excerpt(here or there)} (only {'here' if here else 'there'}, line {line})"
    return f"{excerpt(here, there)} ({excerpt(there, here)} there)"


def stated(difference: Difference, in_block: bool) -> str:
    """As a clause."""
    kind, here, there, line, _ = difference
    where = f" (line {line})" if line else ""
    if kind == "order":
        return f"the two have statements like {excerpt(here or there)} in different places"
    if not (here and there):
        sides = ("this block", "the other block") if in_block else ("this one", "the match")
        return f"only {sides[not here]} has {excerpt(here or there)}{where}"
    return f"{excerpt(here, there)} here{where} is {excerpt(there, here)} there"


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
