"""Which folder each project of a Gradle build is in, from `settings.gradle`."""

import re

from clonegate.project.builds.scripts import Statement, strings_in
from clonegate.project.files import below

_INCLUDE = re.compile(r"include\b")
_PROJECT = r"""(?:findP|p)roject\s*\(\s*["']([\w:.-]+)["']\s*\)(?:\?|!!)?"""
_MOVED = re.compile(_PROJECT + r"\.projectDir\s*=(.*)")
_RENAMED = re.compile(_PROJECT + r"""\.name\s*=\s*["']([\w.-]+)["']$""")
# Such as `rootProject.children.each { it.name = "shop-${it.name}" }`, or the same with `+`.
_ALL_RENAMED = re.compile(r"""(\w+\.name|name)\s*=\s*["']([\w.-]*)(?:\$\{?\1\}?([\w.-]*)["']|["']\s*\+\s*\1)$""")
_ROOT = re.compile(r"^\$\{?(?:rootDir|settingsDir|rootProject\.projectDir)\}?/")


def projects_of(statements: list[Statement], top: str) -> dict[str, str]:
    """From each project's path, such as `:libs:core`, to its folder. `top` is the folder of the settings."""
    folders = {":": top}
    for text, around, _ in statements:
        if _INCLUDE.match(text):
            for path in (absolute(name) for name in strings_in(text) if "$" not in name):
                folders[path] = below(top, path[1:].replace(":", "/"))
        elif moved := _MOVED.match(text):
            written = [_ROOT.sub("", string) for string in strings_in(moved[2])]
            if len(written) == 1 and "$" not in written[0]:
                folders[absolute(moved[1])] = below(top, written[0].lstrip("/"))
        elif (renamed := _RENAMED.match(text)) and (path := absolute(renamed[1])) in folders:
            folders[f"{path.rpartition(':')[0]}:{renamed[2]}"] = folders.pop(path)
        elif (renamed := _ALL_RENAMED.match(text)) and len(around) == 1 and "rootProject.children" in around[0]:
            folders = {_affixed(path, renamed[2], renamed[3] or ""): folder for path, folder in folders.items()}
    return folders


def absolute(path: str) -> str:
    return ":" + path.lstrip(":")


def _affixed(path: str, prefix: str, suffix: str) -> str:
    first, colon, rest = path[1:].partition(":")
    return f":{prefix}{first}{suffix}{colon}{rest}" if first else path
