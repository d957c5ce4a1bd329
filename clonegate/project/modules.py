"""Which module and source set a file is in, and which of them are compiled against which."""

import posixpath
import re
from collections import deque
from functools import cached_property
from typing import NamedTuple

from clonegate.project.answers import all_of
from clonegate.project.builds.declared import MAIN, TEST, Build, BuildTool
from clonegate.project.files import Files, folder_of, folders_above, inside
from clonegate.project.import_evidence import ImportEvidence
from clonegate.project.platform_modules import PlatformModules
from clonegate.scope import is_test

MOST_FILES_SAMPLED = 40
MOST_UPSTREAM = 30  # each has its own class path worked out
_CONVENTIONAL_ROOT = re.compile(r"(?:(.*)/)?src/([^/]+)/java(?=/)")
_FOR_SHARED_CODE = re.compile(r"(?:^|[/_-])(?:commons?|utils?|shared)$")


class Module(NamedTuple):
    name: str  # "" for the top of a repository that gives it none
    folder: str


class SourceSet(NamedTuple):
    module: Module
    name: str  # "main", "test", or another folder of `src`
    root: str  # the folder that holds its packages

    @property
    def test(self) -> bool:
        return self.name in ("it", "integration") or "test" in self.name.lower()


class ClassPath(NamedTuple):
    """The source sets that one is compiled against, nearest first."""

    entries: dict[tuple[str, str], bool]  # by module folder and name; each with whether it is certain
    complete: bool


class Modules:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._platform = PlatformModules(files)
        self._evidence = ImportEvidence(files)
        self._source_sets: dict[str, SourceSet] = {}
        self._builds: dict[str, Build | None] = {}
        self._sights: dict[tuple[SourceSet, SourceSet], bool | None] = {}
        self._class_paths: dict[tuple[str, str], ClassPath] = {}

    def source_set(self, path: str) -> SourceSet:
        """The file need not exist yet."""
        folder = folder_of(path)
        if folder not in self._source_sets:
            self._source_sets[folder] = self._locate(path)
        return self._source_sets[folder]

    def can_see(self, path: str, other: str) -> bool | None:
        """Whether the first file is compiled with the second at hand."""
        if folder_of(path) == folder_of(other):
            return True
        user, used = self.source_set(path), self.source_set(other)
        if user.root == used.root:
            return True
        if (user, used) not in self._sights:
            self._sights[user, used] = self._declared(user, used)
        if (declared := self._sights[user, used]) is not None:
            return declared
        build = self.build_of(user.module.folder)
        if build and any(each.released and each.folder == used.module.folder for each in build.dependencies):
            return None  # an import shows what that release has, and not that it has today's sources
        if self._evidence.imports(path, user.root, used.root):
            return True
        return False if self._evidence.imports(other, used.root, user.root) else None  # builds allow no cycle

    def exports(self, path: str, package: str, to_path: str) -> bool:
        """Whether `module-info.java` lets the second file use this package of the first."""
        module, user = (self._platform.at(self.source_set(each).root) for each in (path, to_path))
        if module is None or user is None or module.name == user.name:
            return True
        return package in module.exports and user.name in (module.exports[package] or [user.name])

    def common_upstream(self, path: str, other: str, tests: bool = False) -> list[SourceSet]:
        """The main source sets that both files see, their own included, fittest first. Or those of tests."""
        sides = [self.source_set(path), self.source_set(other)]
        listed = [self.class_path(side.module.folder, side.name).entries for side in sides]
        shared = [entry for entry in listed[0] if entry in listed[1]]
        # One that is named for shared code comes first, then one that depends on more, being the more particular.
        shared = sorted(shared, key=lambda entry: not _FOR_SHARED_CODE.search(entry[0]))[:MOST_UPSTREAM]
        shared.sort(key=lambda entry: (not _FOR_SHARED_CODE.search(entry[0]), -len(self.class_path(*entry).entries)))
        roots = (inside(folder, f"src/{name}/java") for folder, name in shared)
        upstream = [self.source_set(f"{root}/_") for root in roots if self._files.under(root)]
        return [
            found
            for found in dict.fromkeys([*sides, *upstream])
            if found.test == tests and all_of(self.can_see(each, inside(found.root, "_")) for each in (path, other))
        ]

    def uses_library(self, source_set: SourceSet, package: str) -> bool:
        """Whether a sample of its files names the package, so that it is known to be compiled with that library."""
        paths = self._files.under(source_set.root)
        return bool(self._files.mentioning(package, paths[:: len(paths) // MOST_FILES_SAMPLED + 1]))

    def build_of(self, folder: str) -> Build | None:
        if folder not in self._builds:
            tool = self._tool_of(folder)
            self._builds[folder] = tool.build_of(folder) if tool else None
        return self._builds[folder]

    def class_path(self, folder: str, name: str) -> ClassPath:
        if (folder, name) not in self._class_paths:
            self._class_paths[folder, name] = self._follow_dependencies(folder, name)
        return self._class_paths[folder, name]

    def _declared(self, user: SourceSet, used: SourceSet) -> bool | None:
        module, required = self._platform.at(user.root), self._platform.at(used.root)
        if module and required:
            return self._platform.reads(module, required)
        if used.test and user.name == MAIN:
            return False
        if not (_is_compiled(user) and _is_compiled(used)) or (module and user.module != used.module):
            return None
        if user.module == used.module:
            if (user.name, used.name) in ((TEST, MAIN), ("testFixtures", MAIN), (TEST, "testFixtures")):
                return True if _is_conventional(used) or self._tool_of(used.module.folder) else None
            return False if user.name == MAIN != used.name else None
        entries, complete = self.class_path(user.module.folder, user.name)
        if (used.module.folder, used.name) in entries:
            return entries[used.module.folder, used.name] or None
        # Source sets beyond the usual two get their class paths in ways that are not read.
        return False if complete and user.name in (MAIN, TEST) and self._tool_of(used.module.folder) else None

    def _follow_dependencies(self, folder: str, name: str) -> ClassPath:
        entries = {(folder, name): True, (folder, MAIN): True}
        complete = True
        pending = deque([(folder, name, True, frozenset[str]())])
        while pending:
            current, used, certain, hidden = pending.popleft()
            build = self.build_of(current)
            complete &= build is not None and build.complete
            for dependency in build.dependencies if build else ():
                if current == folder:
                    wanted = name in dependency.users
                else:
                    # What is doubtful may be a jar that bundles all that its module uses.
                    wanted = (dependency.exported or not certain) and dependency.users[:1] in ((MAIN,), (used,))
                entry, sure = (dependency.folder, dependency.used), certain and dependency.certain
                if wanted and dependency.folder not in hidden and entries.get(entry) not in (True, sure):
                    entries[entry] = sure
                    pending.append((*entry, sure and not dependency.filtered, hidden | dependency.hidden))
        return ClassPath(entries, complete)

    @cached_property
    def _tools(self) -> list[BuildTool]:
        """Only those that the tree may use, since each is slow to import."""
        tools: list[BuildTool] = []
        if any(path.endswith("pom.xml") for path in self._files.paths):
            from clonegate.project.builds.maven import Maven

            tools.append(Maven(self._files))
        if any(".gradle" in path for path in self._files.paths):
            from clonegate.project.builds.gradle import Gradle

            tools.append(Gradle(self._files))
        return tools

    def _tool_of(self, folder: str) -> BuildTool | None:
        return next((tool for tool in self._tools if tool.is_module(folder)), None)

    def _locate(self, path: str) -> SourceSet:
        conventional = _CONVENTIONAL_ROOT.match(path)
        root = conventional[0] if conventional else self._root_by_package(path)
        name = conventional[2] if conventional else TEST if is_test(path) else MAIN
        homes = [conventional[1] or ""] if conventional else folders_above(inside(root, "_"))
        for home in homes:
            if tool := self._tool_of(home):
                return SourceSet(Module(tool.name_of(home), home), name, root)
        if descriptor := self._platform.at(root):
            return SourceSet(Module(descriptor.name, homes[0]), name, root)
        home = homes[0] if conventional else re.sub(r"(?:^|/)(?:src|source|java|tests?)(?:/.*)?$", "", root)
        return SourceSet(Module(posixpath.basename(home), home), name, root)

    def _root_by_package(self, path: str) -> str:
        """The folder less its package. A new folder is in the root of the nearest one above it."""
        for folder in folders_above(path):
            for neighbour in self._files.in_folder(folder)[:1]:
                facts = self._files.facts(neighbour)
                packages = "/" + facts.package.replace(".", "/") if facts and facts.package else ""
                return f"/{folder}".removesuffix(packages)[1:]
            if any(found.root == folder for found in self._source_sets.values()):
                return folder
        return folder_of(path)


def _is_conventional(source_set: SourceSet) -> bool:
    return source_set.root == inside(source_set.module.folder, f"src/{source_set.name}/java")


def _is_compiled(source_set: SourceSet) -> bool:
    """Whether the folder is one that builds compile, unlike samples, templates and versions for another JDK."""
    below = source_set.root.removeprefix(source_set.module.folder).lstrip("/")
    return _is_conventional(source_set) or below in ("src", "java", "src/java", "src/main", "test", "src/test")
