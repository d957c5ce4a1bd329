"""Gradle's modules and their dependencies on each other. What a script computes is unknown."""

import posixpath
import re
from collections.abc import Iterator

from clonegate.project.builds.declared import MAIN, TEST, Build, Dependency
from clonegate.project.builds.gradle_settings import absolute, projects_of
from clonegate.project.builds.scripts import Statement, statements_of, strings_in, without_strings
from clonegate.project.files import Files, below, folder_of, folders_above, inside

_SUFFIXES = (".gradle", ".gradle.kts")
_REFERENCE = re.compile(
    r"""(?P<wrapper>\w+\s*\(\s*)?(?<![\w.])(?:(?:rootProject\.|dependencies\.)?project\s*\((?P<arguments>[^()]*)\)?"""
    r"""|projects\.(?P<accessor>[\w.]+))(?P<output>\.sourceSets\W+(?:getByName\W+)?\w+)?"""
)
_LITERAL_PATH = re.compile(r"""\s*(?:path\s*[:=]\s*)?["']([\w:.-]*)["']\s*(,.*)?$""")
_CONFIGURATION = re.compile(r"""(?:dependencies\.)?(?:add\s*\(?\s*)?["']?(\w+)""")
_KIND = re.compile(r"(\w*?)(compileOnlyApi|compileOnly|api|implementation|compile)$", re.IGNORECASE)
_NOT_COMPILED_AGAINST = re.compile(r"runtime|annotationProcessor|kapt|ksp|classpath|javadoc|jacoco", re.IGNORECASE)
_ONE_PROJECT = re.compile(r"""project\s*\(\s*["']([\w:.-]+)["']\s*\)$""")
_APPLIED_FILE = re.compile(r"apply\s*\(?\s*from\b")
_ROOT = re.compile(r"^\$\{?(?:rootDir|rootProject\.(?:projectDir|rootDir)|project\.rootDir)\}?/")
_PLUGIN = re.compile(r"id\b|apply\s*\(?\s*plugin\b|`")
_MOST_SCRIPTS = 50


class Gradle:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._statements: dict[str, list[Statement] | None] = {}
        self._projects: dict[str, dict[str, str]] = {}

    def is_module(self, folder: str) -> bool:
        if self._script_in(folder) or self._file_in(folder, "settings"):
            return True
        return folder in self._projects_around(folder).values()

    def name_of(self, folder: str) -> str:
        paths = (path for path, found in self._projects_around(folder).items() if found == folder)
        return next(paths, ":")[1:] or posixpath.basename(folder)

    def build_of(self, folder: str) -> Build:
        dependencies: list[Dependency] = []
        complete = True
        for statement, certain in self._statements_for(folder):
            found = self._dependencies(statement, certain, folder) if statement else None
            complete &= found is not None
            dependencies += found or ()
        return Build(self.name_of(folder), tuple(dependencies), complete)

    def _statements_for(self, folder: str) -> Iterator[tuple[Statement | None, bool]]:
        """What may configure a module, and whether it surely does. None stands for a script that cannot be read."""
        top = self._top(folder)
        homes = [folder, *(above for above in folders_above(folder) if folder and len(above) >= len(top))]
        pending = [(script, home, True) for home in homes if (script := self._script_in(home))]
        seen = set(pending)
        while pending:
            script, home, surely = pending.pop()
            statements = self._read(script) if len(seen) < _MOST_SCRIPTS else None
            if statements is None:
                yield None, False
            for statement in statements or ():
                applies = self._applies(statement.around, home, folder)
                certain = surely and applies is True
                if applies is not False:
                    yield statement, certain
                for applied in self._applied_by(statement, home, top):
                    # A script that an ancestor applies to itself may still configure its children.
                    entry = (applied, home, surely) if applies is False else (applied, folder, certain)
                    if entry not in seen and not (applies is False and statement.around):
                        seen.add(entry)
                        pending.append(entry)

    def _applies(self, around: tuple[str, ...], home: str, folder: str) -> bool | None:
        """Whether a statement in the script of `home` configures the module in `folder`."""
        applies: bool | None = home == folder
        conditional = False
        for heading in around:
            if heading in ("allprojects", "subprojects"):
                applies = heading == "allprojects" or home != folder
            elif named := _ONE_PROJECT.match(heading):
                applies = self._folder_of(named[1], home) == folder
            elif heading in ("buildscript", "constraints"):
                return False
            elif re.match(r"(?:configure|project)\s*\(|(?:all|sub)projects\b", heading):
                applies = None
            elif heading not in ("dependencies", "plugins"):
                conditional = True
        return None if conditional and applies else applies

    def _applied_by(self, statement: Statement, home: str, top: str) -> list[str]:
        """Other scripts, and convention plugins that are written as scripts."""
        text = statement.text
        if _APPLIED_FILE.match(text):
            written = "".join(strings_in(text)[-1:])
            if written.startswith("http"):
                return []
            return [
                below(top if _ROOT.match(written) or "root" in without_strings(text) else home, _ROOT.sub("", written))
            ]
        if _PLUGIN.match(text) and not re.search(r"apply\W+false", text):
            name = "".join(strings_in(text.replace("`", "'"))[:1])
            return [path for suffix in _SUFFIXES for path in self._files.named(name + suffix) if "src/main/" in path]
        return []

    def _dependencies(self, statement: Statement, certain: bool, folder: str) -> list[Dependency] | None:
        """None if the statement may name a module that cannot be told."""
        text = statement.text
        in_dependencies = "dependencies" in statement.around or text.startswith("dependencies.")
        configuration = _CONFIGURATION.match(text)
        if not in_dependencies or not configuration or _NOT_COMPILED_AGAINST.search(configuration[1]):
            return []
        references = list(_REFERENCE.finditer(text))
        if not references:  # `api it`, in a loop over projects
            return None if re.search(r"[\s(](?:it|\w*[pP]roject\w*|parent)\b(?![.:])", without_strings(text)) else []
        dependencies = []
        for reference in references:
            if "latform" in (reference["wrapper"] or ""):
                continue
            literal = _LITERAL_PATH.match(reference["arguments"] or "")
            path = literal[1] if literal else reference["accessor"]
            target = None if path is None else self._folder_of(path, folder)
            if target is None:
                return None
            plain = certain and not (literal and literal[2]) and not text.startswith("if")
            for used in _sets_used(reference):
                dependencies.append(_dependency(target, configuration[1], used, plain, statement))
        return dependencies

    def _folder_of(self, path: str, home: str) -> str | None:
        """Of a project's path, or of a type-safe accessor such as `libs.coreApi`."""
        projects = self._projects_around(home)
        if path in projects:
            return projects[path]
        spelled = [folder for known, folder in projects.items() if _spelling(known) == _spelling(path)]
        if len(spelled) == 1:
            return spelled[0]
        # Settings that compute their projects nearly always name each after its folder.
        by_default = below(self._top(home), absolute(path)[1:].replace(":", "/"))
        if self._script_in(by_default):
            return by_default
        scripts = (path for path in self._files.paths if path.endswith(_SUFFIXES))
        folders = {folder_of(script) for script in scripts if script == self._script_in(folder_of(script))}
        named = [folder for folder in folders if _spelling(posixpath.basename(folder)) == _spelling(path)]
        return named[0] if len(named) == 1 else None

    def _top(self, folder: str) -> str:
        return next((above for above in (folder, *folders_above(folder)) if self._file_in(above, "settings")), "")

    def _projects_around(self, folder: str) -> dict[str, str]:
        top = self._top(folder)
        if top not in self._projects:
            settings = self._file_in(top, "settings")
            self._projects[top] = projects_of(self._read(settings) or [], top) if settings else {}
        return self._projects[top]

    def _script_in(self, folder: str) -> str | None:
        return self._file_in(folder, "build") or self._file_in(folder, posixpath.basename(folder))

    def _file_in(self, folder: str, stem: str) -> str | None:
        return next(
            (path for suffix in _SUFFIXES if (path := inside(folder, stem + suffix)) in self._files.paths), None
        )

    def _read(self, path: str) -> list[Statement] | None:
        if path not in self._statements:
            content = self._files.read(path)
            self._statements[path] = None if content is None else statements_of(content.decode("utf-8-sig", "replace"))
        return self._statements[path]


def _spelling(path: str) -> str:
    """The same for `:libs:core-api` and its accessor, `libs.coreApi`."""
    return re.sub(r"[-_]", "", path.strip(":").replace(".", ":")).lower()


def _sets_used(reference: re.Match[str]) -> list[str]:
    if reference["output"]:
        return re.findall(r"\w+$", reference["output"])
    if (reference["wrapper"] or "").strip("( ") == "testFixtures":
        return [MAIN, "testFixtures"]
    return [MAIN, TEST] if re.search(r",.*test", reference["arguments"] or "", re.IGNORECASE) else [MAIN]


def _dependency(target: str, configuration: str, used: str, certain: bool, statement: Statement) -> Dependency:
    filtered = bool(re.search(r"exclude|ransitive|\.sourceSets", statement.text + statement.block))
    known = _KIND.match(configuration)
    users: tuple[str, ...]
    if known is None:  # a configuration of the build's own, which may or may not feed the compiler
        users = (TEST,) if "test" in configuration.lower() else (MAIN, TEST)
        return Dependency(target, users, False, used, False, filtered=filtered)
    source_set, kind = known[1] or MAIN, known[2].lower()
    users = (MAIN, TEST) if source_set == MAIN and kind != "compileonly" else (source_set,)
    if source_set != MAIN and "test" not in source_set.lower():  # an Android variant, or a feature
        users, certain = (source_set, MAIN, TEST), False
    return Dependency(target, users, kind in ("api", "compileonlyapi", "compile"), used, certain, filtered=filtered)
