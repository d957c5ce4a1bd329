"""The other spellings under which code may hold an English word, each with how close it is to the word, up to 1."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

INFLECTED, DERIVED, SYNONYM, ABBREVIATED = 0.95, 0.7, 0.6, 0.5
SHORTEST_STEM = 3
_INFLECTIONS = ("s", "es", "ed", "ing")
_DERIVATIONS = ("er", "ers", "or", "ors", "ion", "ions", "ation", "able", "ment", "al", "ly", "ive", "ity")
_AMERICAN = (("isation", "ization"), ("ising", "izing"), ("ise", "ize"), ("our", "or"))


def forms_of(word: str) -> dict[str, float]:
    """Some are no words at all, which does no harm: no method holds them."""
    spellings = {word, *(word.replace(*pair) for pair in _AMERICAN if len(word) > 5)}
    stems = {stem for spelling in spellings for stem in (spelling, *_without(spelling, _INFLECTIONS))}
    roots = {root for stem in stems for root in _without(stem, _DERIVATIONS) if len(root) > SHORTEST_STEM}
    synonyms = {other for stem in stems for other in _synonyms().get(stem, ())}
    forms = dict.fromkeys((word[:end] for end in range(SHORTEST_STEM, min(len(word) - 2, 7))), ABBREVIATED)
    for closeness, words, endings in (
        (SYNONYM, synonyms, _INFLECTIONS),
        (DERIVED, stems | roots, _INFLECTIONS + _DERIVATIONS),
        (INFLECTED, stems, _INFLECTIONS),
    ):
        forms |= dict.fromkeys((form for each in words for form in (each, *_with(each, endings))), closeness)
    return forms | {word: 1.0}


def _without(word: str, endings: tuple[str, ...]) -> Iterator[str]:
    for ending in endings:
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < SHORTEST_STEM - 1 or (ending == "s" and stem.endswith("s")):
            continue
        stems = [stem] if ending == "s" else [stem, f"{stem}e"]
        if ending != "s" and stem[-1] == stem[-2]:
            stems.append(stem[:-1])
        if stem.endswith("i"):
            stems.append(f"{stem[:-1]}y")
        yield from (each for each in stems if len(each) >= SHORTEST_STEM)


def _with(stem: str, endings: tuple[str, ...]) -> Iterator[str]:
    if len(stem) < SHORTEST_STEM:
        return
    changed = stem[:-1] if stem[-1] == "e" else f"{stem[:-1]}i" if stem[-1] == "y" else stem + stem[-1]
    for ending in endings:
        yield stem + ending
        if ending[0] in "aeio":
            yield changed + ending


@cache
def _synonyms() -> dict[str, set[str]]:
    """Each line of the file holds words that programmers use for one thing."""
    synonyms = defaultdict(set)
    for line in Path(__file__).with_name("synonyms.txt").read_text("ascii").splitlines():
        for word in line.split():
            synonyms[word].update(line.split())
    return synonyms
