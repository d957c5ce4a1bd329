"""What a path says about a file: whether it is test code or a variant, and whether the settings leave it out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from clonegate.config import Settings
from clonegate.errors import ClonegateError
from clonegate.records.verdict import LeftOut

GENERATED_ATTRIBUTE = "linguist-generated"
OTHER_LANGUAGES = {"kt": "Kotlin file", "scala": "Scala file", "groovy": "Groovy file"}

# Only folders above the packages say what a file is for: `src/main/java/org/acme/test` is a package.
# A `java` folder with a `src` below it is no source root: it sets one language apart from others.
_SOURCE_ROOT = re.compile(r"(?:^|/)(?:src/main/|(?:java\d*|org|com)/(?!(?:.*/)?src/))")
# Patterns that most checks never need are compiled on first use.
# With none of those: what lies directly in the last `src`, or a domain and a name.
_PLAIN_ROOT = (
    r"(?:.*/)?(?:src|sources?)/(?:[^/]+/|$)|(?:.*?/)??(?:net|edu|io|dev|eu|at|be|br|ch|cn|cz|de|dk|fi|fr|jp|nl|pl|ru|se|uk)/"
    r"(?!tests?/)[^/]+/"
)
# The main sources of a module such as `spring-test` or `ab-test` are a product.
_TESTING_MODULE = re.compile(r"[^/]+[-_.]test/src/main/$")
_TEST_KIND = "it?|int|integ|integration|unit|func|functional|system|smoke|perf|e2e|ui|java|android"
_TEST_WORD = f"(?:{_TEST_KIND})?tests?|test(?:cases|suite)"
# A source set holds the word anywhere, as in `androidTestDebug` or `test21`; any other folder ends in it.
_TEST_FOLDER = re.compile(
    rf"(?:^|/)(?:src/(?:(?:[^/]*[-_.])?(?:{_TEST_WORD}|testfixtures)|\w*[a-z\d]Tests?)(?![a-z])[^/]*"
    rf"|(?:[^/]*[-_.])?(?:{_TEST_WORD})\d*)/"
)
# Directly above `java`, any word that ends so is a kind of test, as in `ftest`, unless it is plain English.
_TEST_SOURCE_SET = re.compile(
    r"(?:^|/)src/(?:(?!(?:la|con|pro|at|de|fas|grea|shor|ligh|smar|ab)tests?/)[a-z\d]+tests?|e2e|integration)/java/$"
)
_TEST_CLASS = r"/tests?/(?:.*/)?(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|IT))\.java$"
# A module, one of its source roots, and the path of a class below that.
_IN_SOURCE_ROOT = (
    r"(.*/|)(src(?:[-_\d][^/]*)?/(?:.*META-INF/versions/\d+/|"
    r"(?:[^/]+/){0,2}?(?:(?:java(?:[-_.\d][^/]*)?|kotlin|classes)/)+)?)(.+)"
)


def is_java(path: str) -> bool:
    return path.endswith(".java")


def is_attributes(path: str) -> bool:
    return path.rpartition("/")[2] == ".gitattributes"


def is_left_out(path: str, settings: Settings) -> bool:
    return matcher(settings.exclude)(path) or (settings.tests == "skip" and is_test(path))


def left_out_of(paths: Iterable[str], settings: Settings) -> list[LeftOut]:
    """The source files among these that are never opened."""

    def kind(path: str) -> str | None:
        if not is_java(path):
            return OTHER_LANGUAGES.get(path.rpartition(".")[2])
        if is_left_out(path, settings):
            return "excluded file" if matcher(settings.exclude)(path) else "test file"
        return None

    return [LeftOut(what, number) for what, number in sorted(Counter(filter(None, map(kind, paths))).items())]


def is_test(path: str) -> bool:
    """Where no folder marks the source root, `tests` may be a package or not, and the name of the class decides."""
    known = _is_test_folder(path[: path.rfind("/") + 1])
    return bool(re.search(_TEST_CLASS, path)) if known is None else known


@cache
def _is_test_folder(folder: str) -> bool | None:
    if root := _SOURCE_ROOT.search(folder):
        # Only above a source root: in a plain `src` folder, `it` begins the packages of Italian domains.
        above = _TESTING_MODULE.sub("", folder[: root.end()])
        return bool(_TEST_FOLDER.search(above) or _TEST_SOURCE_SET.search(above)) or "/src/it/" in f"/{above}"
    plain = re.match(_PLAIN_ROOT, folder)
    return bool(_TEST_FOLDER.search(plain[0] if plain else folder)) or None


def are_variants(one: str, other: str) -> bool:
    """One class in two source roots of one module. No build can hold both, so neither can call the other."""
    first, second = re.fullmatch(_IN_SOURCE_ROOT, one), re.fullmatch(_IN_SOURCE_ROOT, other)
    return bool(first and second and one != other and first.group(1, 3) == second.group(1, 3))


@cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """A test of repository-relative paths against gitignore patterns, in which `./` also stands for the root."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    rooted = [re.sub(r"^(!?)(?:\./)+", r"\1/", re.sub(r"^\./?$", "*", pattern)) for pattern in patterns]
    try:
        return GitIgnoreSpec.from_lines(rooted).match_file
    except (ValueError, re.error) as error:
        raise ClonegateError(f"bad pattern in the settings: {error}", "Use gitignore syntax") from None


def patterns_of(settings: Settings) -> list[tuple[str, str]]:
    """Each with the name of its setting."""
    named = [
        *((pattern, "`exclude`") for pattern in settings.exclude),
        *((pattern, "`apart`") for sides in settings.apart for pattern in sides),
        *((pattern, "a budget") for budget in settings.budgets for pattern in budget.paths),
    ]
    return list(dict.fromkeys(named))


def match_counts(paths: Iterable[str], settings: Settings) -> dict[str, int]:
    """By pattern, how many of these are Java files that it matches."""
    patterns = {pattern for pattern, _ in patterns_of(settings)}
    java: Sequence[str] = list(filter(is_java, paths)) if patterns else ()
    return {pattern: sum(map(matcher((pattern.removeprefix("!"),)), java)) for pattern in patterns}


def idle_patterns(counts: Mapping[str, int], settings: Settings) -> list[str]:
    """Notices, from the `match_counts` of a whole tree."""
    return [
        f"`{pattern}` in {key} matches no Java file" for pattern, key in patterns_of(settings) if not counts[pattern]
    ]
