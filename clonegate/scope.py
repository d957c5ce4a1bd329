"""What a path says about a file: whether it is test code, and whether the settings leave it out."""

import re
from collections.abc import Callable
from functools import cache

from clonegate.config import Settings
from clonegate.errors import ClonegateError

# Maven and Gradle source sets (src/test, src/it, src/integrationTest, src/testFixtures), Ant's test folders and
# modules named as tests. Only folders above the source root count: `src/main/java/org/acme/test` is a package.
# A `java` folder with a `src` below it is no source root: it sets one language apart from others.
_SOURCE_ROOT = re.compile(r"(?:^|/)(?:src/main/|(?:java|org|com)/(?!(?:.*/)?src/))")
# The main sources of a module such as `spring-test` or `ab-test` are a product.
_TESTING_MODULE = re.compile(r"[^/]+[-_.]test/src/main/$")
_TEST_FOLDER = re.compile(
    r"(?:^|/)(?:src/(?:\w*[a-z]Tests?|test[A-Z-][^/]*)|(?:[^/]*[-_.])?(?:tests?|testcases|testsuite)"
    r"|(?:java|integration|unit)tests?)/"
)


def is_java(path: str) -> bool:
    return path.endswith(".java")


def is_left_out(path: str, settings: Settings) -> bool:
    return matcher(settings.exclude)(path) or (settings.tests == "skip" and is_test(path))


def is_test(path: str) -> bool:
    return _is_test_folder(path[: path.rfind("/") + 1])


@cache
def _is_test_folder(folder: str) -> bool:
    root = _SOURCE_ROOT.search(folder)
    if root is None:
        return bool(_TEST_FOLDER.search(folder))
    # Only above a source root: in a plain `src` folder, `it` begins the packages of Italian domains.
    above = _TESTING_MODULE.sub("", folder[: root.end()])
    return bool(_TEST_FOLDER.search(above)) or "/src/it/" in f"/{above}"


@cache
def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """A test of repository-relative paths against gitignore patterns."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except (ValueError, re.error) as error:
        raise ClonegateError(f"bad pattern in `exclude` or `paths`: {error}", "Use gitignore syntax") from None
