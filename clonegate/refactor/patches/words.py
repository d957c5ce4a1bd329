"""Java names as lists of words, and what the words of a program usually mean."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clonegate.java.facts.type_names import names_in
from clonegate.java.roles import KEYWORDS, PRIMITIVES

Words = list[str]

VERBS = frozenset(
    """accept acquire activate add adjust aggregate allocate append apply assemble assert assign attach authenticate
    authorize await bind broadcast build calc calculate call cancel cast check choose clean cleanup clear clone close
    collect combine commit compare compile complete compose compress compute configure connect construct consume
    contains convert copy count create decode decompress decrypt delete derive describe deserialize destroy detach
    detect determine disable disconnect dispatch display dispose do download drain draw drop dump edit emit enable
    encode encrypt enqueue enrich ensure escape evaluate evict execute expand export extract fetch fill filter find
    finish fire flatten flush format forward generate get grant grow handle has hide import increment infer init
    initialize inject insert install interrupt invalidate invoke is join kill launch layout list load locate log lookup
    make map mark marshal mask match matches merge migrate modify move new next normalize notify obtain open pack paint
    parse perform persist poll populate post prepare print process publish purge push put query quote read receive
    record redirect refresh register reject release reload remove rename render reorder repaint replace report require
    reset resize resolve restore retrieve retry revoke rewrite run sanitize save scan schedule scroll search select send
    serialize set setup should show shutdown sign skip sleep sort specify split start stop store strip submit subscribe
    sum sync to toggle transform translate trim truncate try unescape uninstall unregister unsubscribe unwrap update
    upload upsert validate verify visit wait wrap write""".split()
)
LINKS = frozenset("by for with to from as of in into on at and or if not all the a an".split())
LOGGING = frozenset("trace debug info warn warning error fatal severe fine finer finest log print println".split())
_VAGUE = frozenset(
    """result results ret retval retvalue returnvalue value values temp buffer builder object list other that data item
    items array string input output current""".split()
)
_PLAIN_TYPES = frozenset("string object integer long boolean void double float builder buffer optional".split())
_FILLERS = ("new", "the", "tmp", "temp", "my", "a", "f", "m")
_MANY = ("List", "ArrayList", "Vector", "Set", "Collection", "Map", "Iterable", "Stream")
_WORD = re.compile(r"[A-Z]+\d+[a-z]*|[A-Z]+(?![a-z])|[A-Z]?[a-z]+(?:\d+[a-z]*)?")


class Suggestion(NamedTuple):
    name: str
    evident: bool  # the code itself says so; otherwise it is a guess


def evident(words: Sequence[str]) -> Suggestion:
    return Suggestion(camel(words), True)


def guessed(words: Sequence[str]) -> Suggestion:
    return Suggestion(camel(words), False)


def best_first(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """Each usable name once, and the guesses last."""
    found: dict[str, Suggestion] = {}
    for each in sorted(suggestions, key=lambda each: not each.evident):
        found.setdefault(each.name, each)
    return [each for each in found.values() if is_usable(each.name)]


def words_in(name: str) -> Words:
    """Each is lowercase, but for an acronym inside a name: `parseHTTPHeader` gives parse, HTTP and header."""
    words = _WORD.findall(name)
    return [word if word.isupper() and not name.isupper() else word.lower() for word in words]


def camel(words: Sequence[str]) -> str:
    return "".join(word[0].upper() + word[1:] if at else word.lower() for at, word in enumerate(words))


def common_words(lists: Sequence[Words]) -> Words:
    """In the order of the last list."""
    return [word for word in dict.fromkeys(lists[-1]) if all(word in other for other in lists)] if lists else []


def are_contrasted(lists: Sequence[Words]) -> bool:
    """Like `readLock` and `writeLock`: they share a word, and none has only words that all the others have."""
    common = common_words(lists)
    return bool(common) and all(set(words) - set(common) for words in lists)


def plural(words: Words) -> Words:
    last = words[-1]
    if last in ("child", "children"):
        return [*words[:-1], "children"]
    if re.search("[^aeiou]y$", last):
        return [*words[:-1], f"{last[:-1]}ies"]
    return [*words[:-1], f"{last}es" if last.endswith(("ss", "x", "ch", "sh")) else f"{last.removesuffix('s')}s"]


def singular(words: Words) -> Words:
    """Only of a plural that plainly is one."""
    plain = (
        re.sub(r"(?<=\w\w[^aeiosu])s$|(?<=[^hisx]e)s$", "", re.sub(r"(?<=\w\w\w)ies$", "y", word))
        for word in words[-1:]
    )
    return [*words[:-1], *plain]


def noun_for(name: str, written_type: str) -> Words:
    """What a variable holds: its name if that says much, or else its type. Empty if neither does."""
    words = [word for word in words_in(name.rstrip("0123456789")) if word not in _FILLERS]
    if words and len(camel(words)) > 3 and camel(words).lower() not in _VAGUE:
        return words
    names = names_in(written_type)
    words = words_in(names[-1].rpartition(".")[2]) if names and len(names[-1]) > 2 else []
    if not words or names[-1] in (*PRIMITIVES, *_MANY) or _PLAIN_TYPES.issuperset(words):
        return []
    words = words[1:] if len(words) > 1 and words[0] in ("I", "J") else words
    return plural(words) if "[" in written_type or names[0] in _MANY else words


def is_usable(name: str) -> bool:
    return name.isidentifier() and name not in KEYWORDS and name not in PRIMITIVES and name not in ("yield", "var", "_")


def may_be_of_a_library(name: str) -> bool:
    """It is of the sorts that libraries give to their methods, and above all to those that subclasses override."""
    verbs = "get|is|set|add|remove|create|init|process|update|value"
    return bool(re.fullmatch(rf"[a-z]+|(?:do|on)[A-Z].*|(?:{verbs})[A-Z][a-z]*", name))
