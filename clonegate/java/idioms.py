"""Library calls that say the same thing in different words, and calls that say nothing about the job."""

import re
from functools import lru_cache

from clonegate.java.roles import PRIMITIVES
from clonegate.java.words import words_of

LOOP, BRANCH, ELEMENT, LENGTH = "loop", "if", "at", "len"


def _table(groups: dict[tuple[str, ...], str]) -> dict[str, tuple[str, ...]]:
    return {name: steps for steps, names in groups.items() for name in names.split()}


# The steps that a call stands for. None at all means that it only passes its receiver or argument on.
CALL_STEPS = _table(
    {
        (): "iterator listIterator hasNext hasMoreElements next nextElement elements toString valueOf toCharArray "
        "intValue longValue doubleValue floatValue booleanValue charValue byteValue shortValue collect boxed "
        "mapToObj mapToInt mapToLong mapToDouble map sequential ofNullable of identity close asList "
        "unmodifiableList unmodifiableSet unmodifiableMap requireNonNull checkNotNull isPresent",
        (LOOP,): "stream parallelStream chars codePoints range rangeClosed iterate flatMap",
        (BRANCH,): "filter takeWhile dropWhile orElse orElseGet ifPresent ifPresentOrElse",
        (BRANCH, "true"): "anyMatch",
        (BRANCH, "false"): "allMatch noneMatch",
        (BRANCH, "throw"): "orElseThrow",
        ("break",): "findFirst findAny",
        (ELEMENT,): "charAt get elementAt item",
        (LENGTH,): "length size",
        (LENGTH, "n:0", "=="): "isEmpty",
        ("==",): "equals contentEquals",
        ("null", "=="): "isNull nonNull",
        ("+",): "append concat sum count reduce joining join",
        ("c:add",): "add addElement addLast offer push toList toSet toCollection",
        ("c:put",): "put toMap putIfAbsent merge",
        (ELEMENT, BRANCH, "c:put"): "computeIfAbsent",
        (ELEMENT, BRANCH): "getOrDefault",
        ("c:sort",): "sort sorted",
        ("c:trim",): "trim strip",
        ("c:contains",): "contains containsKey",
        ("c:replace",): "replace replaceAll",
        ("c:copy",): "arraycopy copyOf copyOfRange clone",
        ("instanceof",): "isInstance",
        ("cast",): "cast",
    }
)

OBJECT_BOILERPLATE = frozenset(["equals", "hashCode", "toString"])
OBJECT_METHODS = OBJECT_BOILERPLATE | {"compareTo", "clone"}

TYPE_FAMILIES = {
    name: family
    for family, names in {
        "String": "StringBuilder StringBuffer CharSequence StringJoiner",
        "List": "ArrayList LinkedList Vector Collection Iterable ImmutableList CopyOnWriteArrayList",
        "Map": "HashMap LinkedHashMap TreeMap Hashtable ConcurrentHashMap ImmutableMap",
        "Set": "HashSet LinkedHashSet TreeSet ImmutableSet",
        "Deque": "ArrayDeque Stack Queue",
        "Iterator": "Enumeration ListIterator",
        "int": "Integer",
        "long": "Long",
        "double": "Double",
        "float": "Float",
        "char": "Character",
        "boolean": "Boolean",
        "byte": "Byte",
        "short": "Short",
    }.items()
    for name in names.split()
}
_PLAIN_TYPES = PRIMITIVES | {
    *TYPE_FAMILIES,
    *TYPE_FAMILIES.values(),
    "Object",
    "Class",
    "File",
    "InputStream",
    "Date",
    "T",
}

# A comparison and its negation or mirror are one step: guard clauses and swapped branches flip them freely.
OPERATOR_STEPS = {"!=": "==", ">": "<", ">=": "<", "<=": "<", "||": "&&", ">>>": ">>"}

_LOGGERS = (("log",), ("logger",), ("timber",))  # the last word of a name
_LOG_CALLS = frozenset(
    "log trace debug info warn warning error fatal fine finer finest severe println print d e i v w".split()
)
_LOG_TEST = re.compile(r"is(?:Trace|Debug|Info|Warn|Error|Fatal)Enabled|isLoggable")
_CHECKERS = frozenset(["Assert", "Validate", "Preconditions"])
_CHECK_CALLS = frozenset(["requireNonNull", "checkNotNull", "checkArgument", "checkState", "notNull"])


@lru_cache(maxsize=1 << 14)
def is_noise(receiver: str, call: str) -> bool:
    return is_logging(receiver, call) or is_precondition(receiver, call)


def is_logging(receiver: str, call: str) -> bool:
    if call not in _LOG_CALLS and not _LOG_TEST.match(call):
        return call == "printStackTrace"
    if receiver in ("System.out", "System.err") or (call, receiver) == ("log", ""):
        return True
    return any(words_of(name)[-1:] in _LOGGERS for name in receiver.split("."))


def are_plain(parameters: str) -> bool:
    """Whether a method takes something, and only types that every program has."""
    return all(name.rstrip("[].") in _PLAIN_TYPES for name in parameters.split(","))


def is_precondition(receiver: str, call: str) -> bool:
    return receiver in _CHECKERS or call in _CHECK_CALLS
