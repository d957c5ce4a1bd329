"""What a piece of code is for, as far as its own words tell: what it does, to what, and what it makes."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from clonegate.java.facts.type_names import element_of
from clonegate.java.rewriting.atoms import Atom, Kind, Local
from clonegate.java.roles import PRIMITIVES
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.words import LOGGING, VERBS, Words, camel, common_words, noun_for, plural, words_in

_ASKING = frozenset("get is has to new contains next list map count match matches should compare format".split())
_MAKING = frozenset("parse read load convert format decode encode find extract generate calculate".split())
_BUILDING = _MAKING | {"create", "build", "compute", "split", "trim", "replace", "append", "resolve", "lookup", "copy"}
_ACTING = VERBS - _ASKING - LOGGING
_REACHING_OUT = frozenset("send save execute delete remove insert update publish submit post invoke call".split())
_CLEANING = frozenset("replace replaceAll trim strip toLowerCase toUpperCase substring".split())
_MEASURING = frozenset("length charAt indexOf lastIndexOf startsWith endsWith contains isEmpty equals".split())
_SAID_BETTER = {"set": "update", "put": "update", "add": "collect", "assert": "verify", "do": "run"}


def only_makes_its_result(site: Site) -> bool:
    """Then the result's name says all that the code does."""
    stretch, result = site.stretch, site.outcome.result
    writes = any(atom.assigned for atom in stretch.atoms if atom.kind is Kind.NAME)
    is_transformed = site.outcome.form != "assign" or verb_for(site) == "normalize"
    return (
        bool(result or _made(site) or constructs_its_result(site)) and is_transformed and not (effects(site) or writes)
    )


def effects(site: Site) -> list[Atom]:
    """The calls that change something other than the code's own variables."""
    atoms, found = site.stretch.atoms, []
    start = atoms[0]
    for before, atom in pairwise([start, *atoms]):
        start = atom if before.text in (";", "{", "}") else start
        words = words_in(atom.simple_name) if atom.arguments is not None and atom.kind is not Kind.NEW else []
        is_on_its_own = start.local is not None and start.local.start >= site.stretch.start
        if words and (
            words[0] in _REACHING_OUT or (atom.is_statement and not is_on_its_own and words[0] not in LOGGING)
        ):
            found.append(atom)
    return found


def acting_calls(site: Site) -> list[tuple[Local | None, Words]]:
    """The calls that do something, each with the local that it is called on."""
    atoms, calls = site.stretch.atoms, []
    for at, atom in enumerate(atoms):
        words = words_in(atom.simple_name) if atom.arguments is not None and atom.kind is not Kind.NEW else []
        if words and words[0] in _ACTING:
            calls.append((atoms[at - 2].local if atom.kind is Kind.MEMBER else None, words))
    return calls


def only_guards(site: Site) -> bool:
    assigns = any(atom.kind is Kind.NAME and atom.assigned for atom in site.stretch.atoms)
    return _throws_by_itself(site) and not assigns and not acting_calls(site) and not effects(site)


def verb_for(site: Site) -> str:
    atoms, written = site.stretch.atoms, element_of(site.outcome.type)
    calls = [atom.simple_name for atom in atoms if atom.arguments is not None and atom.kind is not Kind.NEW]
    if written == "void":
        return "validate" if only_guards(site) else _SAID_BETTER.get(verb := _main_act(site), verb) or _telling(calls)
    changing = [name for name in calls if name not in _MEASURING and written not in PRIMITIVES]
    if site.outcome.form == "assign" and changing and 2 * sum(name in _CLEANING for name in changing) >= len(changing):
        return "normalize"
    verbs = [] if constructs_its_result(site) else [words[0] for words in map(words_in, calls) if words]
    own = words_in(site.method.name)[:1] if site.stretch.ends_method else []
    if making := next((verb for verb in (*own, *verbs) if verb in _MAKING), None):
        return making
    if site.outcome.type in ("boolean", "Boolean"):
        return "check"
    if site.outcome.type in PRIMITIVES or written in ("BigDecimal", "BigInteger"):
        return "compute"
    creates = any(atom.text == "new" and "Exception" not in after.text for atom, after in pairwise(atoms))
    if creates or constructs_its_result(site):
        is_filled = any(atom.text in ("for", "while", "forEach", "stream") for atom in atoms)
        if written.endswith(("List", "Set", "Map", "Collection")) and is_filled:
            return "collect"
        return "create" if written.endswith(("Builder", "Factory")) and written != "StringBuilder" else "build"
    return "require" if _throws_by_itself(site) else "resolve"


def _telling(calls: list[str]) -> str:
    """For code that does nothing but tell."""
    if any(name.startswith("print") for name in calls):
        return "print"
    return "log" if not LOGGING.isdisjoint(calls) else "process"


def _main_act(site: Site) -> str:
    """The commonest verb among its calls. One that only makes a value counts if there is no other."""
    verbs = Counter(words[0] for _, words in acting_calls(site))
    return max(verbs, key=lambda verb: (verb not in _MAKING and verb != "resolve", verbs[verb]), default="")


def best_guess(site: Site) -> Words:
    """Code that changes something is named for that, and not for a result that it gives by the way."""
    outside = [words[0] for local, words in acting_calls(site) if local is None or local.start < site.stretch.start]
    act = _main_act(site)
    mainly_acts = len(outside) > 1 and act in set(outside) - _BUILDING
    if site.outcome.type != "void" and mainly_acts and not constructs_its_result(site):
        return [act if act == "add" else _SAID_BETTER.get(act, act), *(main_input(site) or product_of(site))]
    noun = product_of(site) or _acted_on(site, act) or main_input(site) or words_in(site.method.name)[-1:]
    return [verb_for(site), *noun]


def _acted_on(site: Site, verb: str) -> Words:
    """The variable that its one call with this verb takes first."""
    atoms = site.stretch.atoms
    places = [at for at, atom in enumerate(atoms) if atom.arguments and words_in(atom.simple_name) == [verb]]
    local = atoms[places[0] + 2].local if len(places) == 1 else None
    return noun_for(local.name, local.type) if local else []


def constructs_its_result(site: Site) -> bool:
    """By `new`, a factory or a builder."""
    atoms, made = site.stretch.atoms, _made(site)
    starts = [at + 2 for at, atom in enumerate(atoms[:-2]) if made and atom.start == made.start]
    starts += [at + 1 for at, atom in enumerate(atoms) if atom.text == "return"]
    for start in starts:
        value = list(takewhile(lambda atom: atom.text != ";", atoms[start:]))
        is_built = [atom.text for atom in value[-3:]] == ["build", "(", ")"]
        if is_built or (value and words_in(value[0].simple_name)[:1] in (["new"], ["create"], ["builder"])):
            return True
    return False


def _throws_by_itself(site: Site) -> bool:
    texts = {atom.text for atom in site.stretch.atoms}
    return "throw" in texts and "catch" not in texts


def _made(site: Site) -> Local | None:
    atoms, outcome = site.stretch.atoms, site.outcome
    last = max((at for at, atom in enumerate(atoms) if atom.text == "return"), default=len(atoms))
    returned = (atom.local for atom in atoms[last:] if atom.local and atom.local.start >= site.stretch.start)
    return outcome.result or next((local for local in returned if local.type == outcome.type), None)


def product_of(site: Site) -> Words:
    made = _made(site)
    return noun_for(made.name if made else "", site.outcome.type) if site.outcome.type != "void" else []


def shared_product(sites: Sequence[Site]) -> Words:
    """What all call their result. A name that only shortens that of the type gives way to it."""
    named, typed = common_words(list(map(product_of, sites))), noun_for("", sites[-1].outcome.type)
    is_whole_noun = all(product_of(site)[-1:] == named[-1:] for site in sites)
    named = noun_for(camel(named), "") if is_whole_noun else []
    is_shortened = all(any(word.startswith(short) for word in typed) for short in named) and len(typed) <= 3
    return typed if not named or (typed and is_shortened) else named


def main_input(site: Site) -> Words:
    used = Counter(atom.local for atom in site.stretch.atoms if atom.local in site.stretch.inputs)
    return next(filter(None, (noun_for(local.name, local.type) for local, _ in used.most_common() if local)), [])


def subject_of(site: Site) -> Words:
    """Its main input, or in the plural the one type of all its inputs."""
    types = [local.type for local in site.stretch.inputs]
    noun = noun_for("", types[0]) if len(types) > 1 and len(set(types)) == 1 else []
    return plural(noun) if noun else main_input(site)
