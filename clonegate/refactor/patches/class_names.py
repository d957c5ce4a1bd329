"""Names for a class of helpers: after what the code works on, or after the classes that share it."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from clonegate.java.facts.type_names import names_in
from clonegate.java.rewriting.atoms import Kind
from clonegate.refactor.patches.purposes import main_input, product_of
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.words import LINKS, VERBS, Suggestion, Words, best_first, camel, singular, words_in

ENDINGS = ("Utils", "Util", "Helper", "Support")
_SAYING_LITTLE = frozenset(
    "abstract base default impl simple basic test tests util utils helper helpers support J I by for".split()
)
_ROLES = frozenset(
    "controller service manager handler provider factory resource action task client filter store tools".split()
)
_NO_SUBJECT = frozenset(
    """value values list map set string data info name type key builder result object item default int long boolean
    number class entity response request id context model null array config param""".split()
)
_QUALIFYING = frozenset("default common normal new valid safe all quiet quietly".split())
_FOR_HELPERS = frozenset("util utils utility utilities helper helpers support".split())
_LONGEST = 4  # words
_NO_NAME = Suggestion("", False)


def class_names(sites: Sequence[Site], method: str) -> list[Suggestion]:
    """Best first, for a helper of this name."""
    family, is_one_package = _family(sites), len({site.owner.package for site in sites}) == 1
    is_particular = not _ROLES.issuperset(family)
    ending = "Utils" if len(family) == 1 and is_particular and not is_one_package else "Support"
    is_evident = is_one_package or len(family) > 1
    by_family = [_named(family, ending, is_evident)] if family else []
    by_subject = list(_by_subject(sites[-1], words_in(method) or ["shared"]))
    is_family_first = is_one_package and len(family) > 1
    return best_first([*by_family, *by_subject] if is_family_first else [*by_subject[:1], *by_family, *by_subject[1:]])


def stem_of(name: str) -> str:
    return next((name.removesuffix(ending) for ending in ENDINGS if name.endswith(ending)), name)


def is_about(name: str, sites: Sequence[Site], method: str) -> bool:
    """Whether a class of helpers has the code's subject, going by its name."""
    subject = [word.lower() for word in words_in(stem_of(name))]
    own = {word.lower() for each in (*words_in(method)[1:], *_family(sites)) for word in (each, *singular([each]))}
    types = {sites[-1].outcome.type, *(local.type for local in sites[-1].stretch.inputs)}
    if subject == ["string"]:
        return "String" in types and types <= {"String", "boolean", "int", "char"} and not _uses_classes(sites[-1])
    return stem_of(name) != name and bool(subject) and own.issuperset(subject) and not _NO_SUBJECT.issuperset(subject)


def _uses_classes(site: Site) -> bool:
    """Other than those for text, or has a text of its own: it then knows more than how strings work."""
    atoms = site.stretch.atoms
    named = (atom.qualifier or atom.text for atom in atoms if atom.kind in (Kind.TYPE, Kind.NEW, Kind.CALL, Kind.NAME))
    is_plain = all(name.startswith(("String", "Character", "Math")) for name in named)
    return not is_plain or any(atom.literal_type == "String" and len(atom.text) > 5 for atom in atoms)


def description_of(name: str) -> str:
    words = " ".join(words_in(stem_of(name)))
    return f"Code that the {words} classes share." if name.endswith("Support") else f"Shared {words} helpers."


def _named(words: Words, ending: str, is_evident: bool) -> Suggestion:
    words = _without_endings(words)
    return Suggestion(camel(["", *words]) + ending, is_evident and len(words) <= _LONGEST) if words else _NO_NAME


def _without_endings(words: Words) -> Words:
    """Or the name would say one twice, as `UtilUtils` does."""
    return [word for word in words if word.lower() not in _FOR_HELPERS]


def _family(sites: Sequence[Site]) -> Words:
    """The words with which all the classes' names end, and those with which they start."""
    lists = [words_in(site.owner.enclosing[-1].name) for site in sites]
    lists = [[word for word in words if word not in _SAYING_LITTLE and not _is_version(word)] for words in lists]
    ending = _common_start([words[::-1] for words in lists])[::-1]
    start = _common_start([words[: len(words) - len(ending)] for words in lists])
    return [*start, *ending] if len(start) + len(ending) <= _LONGEST or not ending else ending[1 - _LONGEST :]


def _is_version(word: str) -> bool:
    return word[0] in "vV" and word[1:].isdigit()


def _common_start(lists: Sequence[Words]) -> Words:
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, zip(*lists, strict=False))]


def _by_subject(site: Site, words: Words) -> Iterator[Suggestion]:
    """The first is the one that a type confirms, if any does."""
    nouns = singular(words[1:] if words[0] in VERBS or len(words) > 1 else words)
    nouns = [word for word in nouns if word not in _QUALIFYING]
    confirmed = _shared_with_a_type(site, nouns)
    yield _named(confirmed, "Utils", True) if confirmed else _NO_NAME
    nouns = singular(list(takewhile(lambda word: word not in LINKS, nouns)))
    if nouns and not _NO_SUBJECT.issuperset(nouns) and (words[0] in VERBS or site.outcome.type == "void"):
        yield _named(nouns[-2:], "Utils", False)
    written = [site.outcome.type, *(local.type for local in site.stretch.inputs[:1])]
    is_text = written[-1] == "String" and written[0] in ("String", "boolean")
    subject = ["text"] if is_text else singular(main_input(site) or product_of(site))
    words = _without_endings(subject)[-2:] or _without_endings(words_in(site.owner.package))[-1:]
    yield _named(words or ["shared"], "Utils", False)


def _shared_with_a_type(site: Site, nouns: Words) -> Words:
    """The longest run of the words that also ends the name of a type which the code takes or gives, or of its text."""
    written = [site.outcome.type, *(local.type for local in site.stretch.inputs)]
    types = [words_in(name.rpartition(".")[2]) for text in written for name in names_in(text)]
    types += [words_in(local.name) for local in site.stretch.inputs[:1] if local.type == "String"]
    types = [[word.lower() for word in words if word not in ("DTO", "dto", "VO", "PO")] for words in types]
    runs = (nouns[start:stop] for start in range(len(nouns)) for stop in range(start + 1, len(nouns) + 1))
    shared = (run for run in runs if any(words[-len(run) :] == [word.lower() for word in run] for words in types))
    telling = (run for run in shared if not (_NO_SUBJECT | _ROLES).issuperset(run) or [w.lower() for w in run] in types)
    return max((run for run in telling if not _NO_SUBJECT.issuperset(run)), key=len, default=[])
