"""Maven's modules and their dependencies on each other, with parents, properties, scopes and exclusions applied."""

import posixpath
import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import cached_property

from clonegate.project.builds.declared import MAIN, TEST, Build, Dependency
from clonegate.project.builds.poms import Declared, Fields, Pom, read_pom
from clonegate.project.files import Files, below, folder_of, inside

_PROPERTY = re.compile(r"\$\{([^${}]*)\}")
_MOST_PARENTS, _MOST_EXPANSIONS, _LONGEST_VALUE = 20, 8, 300
_MANAGED = "dependencyManagement"
_USERS = {"compile": (MAIN, TEST), "provided": (MAIN, TEST), "system": (), "runtime": (TEST,), "test": (TEST,)}
_Key = tuple[str, str, str]  # group, artifact, and which of its jars


class Maven:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._poms: dict[str, Pom | None] = {}
        self._entries: dict[tuple[str, tuple[str, ...]], list[Declared]] = {}
        self._properties: dict[str, Fields] = {}

    def is_module(self, folder: str) -> bool:
        return inside(folder, "pom.xml") in self._files.paths

    def name_of(self, folder: str) -> str:
        pom = self._pom(folder)
        name = pom.fields.get("artifactId", "") if pom else ""
        return name if name and "$" not in name else posixpath.basename(folder)

    def build_of(self, folder: str) -> Build:
        lineage = self._lineage(folder)
        poms = [pom for above in lineage if (pom := self._pom(above))]
        managed = self._managed(lineage)
        # A child's declaration replaces its parent's, and a profile's does not make a plain one doubtful.
        ordered = sorted(
            (entry for above in lineage for entry in self._declared(above)), key=lambda entry: entry.in_profile
        )
        declared = self._by_key(ordered, folder)
        resolved = [self._dependencies(entry, managed.get(key), folder) for key, entry in declared.items()]
        complete = len(poms) == len(lineage) and None not in resolved
        return Build(self.name_of(folder), tuple(one for found in resolved for one in found or ()), complete)

    def _dependencies(self, entry: Declared, managed: Declared | None, folder: str) -> list[Dependency] | None:
        """None if it cannot be told which module is meant, if any."""
        fields = (managed.fields if managed else {}) | entry.fields
        if "$" in fields.get("artifactId", ""):
            pattern = _PROPERTY.sub("*", fields["artifactId"])
            return None if any(fnmatchcase(name, pattern) for name in self._by_artifact) else []
        targets = self._modules_named(fields, folder)
        scope = fields.get("scope") or "compile"
        exclusions = (*entry.exclusions, *(managed.exclusions if managed else ()))
        jar = _key(fields)[2]
        plain = not entry.in_profile and scope in _USERS and jar in ("", TEST) and len(targets) == 1
        return [
            Dependency(
                target,
                _USERS.get(scope, (MAIN, TEST)),
                exported=(scope == "compile" or scope not in _USERS) and fields.get("optional") != "true",
                used=TEST if jar == TEST else MAIN,
                certain=plain and self._is_this_version(fields, target),
                hidden=self._excluded(exclusions),
                released="$" not in fields.get("groupId", "") and not self._is_this_version(fields, target),
            )
            for target in targets
        ]

    def _is_this_version(self, fields: Fields, target: str) -> bool:
        """An earlier release of a module need not have what its sources have now."""
        own = self._values(target)
        wanted, version = fields.get("version", ""), own["project.version"]
        known = wanted and "$" not in wanted + version and wanted[0] not in "[("
        return "$" not in fields.get("groupId", "") and (not known or wanted == self._expanded(version, own))

    def _modules_named(self, fields: Fields, near: str) -> list[str]:
        group = fields.get("groupId", "")
        named = self._by_artifact.get(fields.get("artifactId", ""), [])
        found = [f for f in named if "$" in group or self._values(f)["project.groupId"] == group]
        shared = {folder: len(posixpath.commonpath([folder, near])) for folder in found}
        return [folder for folder in found if shared[folder] == max(shared.values())]

    def _excluded(self, exclusions: tuple[Fields, ...]) -> frozenset[str]:
        return frozenset(
            folder
            for exclusion in exclusions
            for name, folders in self._by_artifact.items()
            if fnmatchcase(name, exclusion.get("artifactId", "*"))
            for folder in folders
            if fnmatchcase(self._values(folder)["project.groupId"], exclusion.get("groupId", "*"))
        )

    def _managed(self, lineage: list[str]) -> dict[_Key, Declared]:
        """With the bills of materials that the repository itself holds."""
        entries = [entry for above in lineage for entry in self._declared(above, _MANAGED)]
        managed = self._by_key(entries, lineage[0])
        for entry in [entry for entry in managed.values() if entry.fields.get("scope") == "import"]:
            for bill in self._modules_named(entry.fields, lineage[0]):
                imported = [one for above in self._lineage(bill) for one in self._declared(above, _MANAGED)]
                managed = self._by_key(imported, bill) | managed
        return managed

    def _declared(self, folder: str, *path: str) -> list[Declared]:
        """Less those of libraries, which are most."""
        if (folder, path) not in self._entries:
            pom = self._pom(folder)
            named = ((each, each.fields.get("artifactId", "")) for each in (pom.declared(*path) if pom else ()))
            self._entries[folder, path] = [each for each, name in named if "$" in name or name in self._by_artifact]
        return self._entries[folder, path]

    def _by_key(self, entries: list[Declared], folder: str) -> dict[_Key, Declared]:
        """The first of each, with the properties of that module filled in."""
        values = self._values(folder)
        by_key: dict[_Key, Declared] = {}
        for entry in entries:
            fields, *exclusions = (
                {name: self._expanded(text, values) for name, text in written.items()}
                for written in (entry.fields, *entry.exclusions)
            )
            by_key.setdefault(_key(fields), Declared(fields, tuple(exclusions), entry.in_profile))
        return by_key

    def _values(self, folder: str) -> Fields:
        if folder not in self._properties:
            poms = [pom for above in self._lineage(folder) if (pom := self._pom(above))]
            values = {name: text for pom in reversed(poms) for name, text in pom.properties.items()}
            for name, text in (item for pom in poms for item in pom.profile_properties.items()):
                if values.get(name) != text:
                    values.pop(name, None)
            own, parent = (poms[0].fields, poms[0].parent) if poms else ({}, {})
            for name in ("groupId", "artifactId", "version"):
                values[f"project.parent.{name}"] = values[f"parent.{name}"] = parent.get(name, "")
                written = own.get(name) or parent.get(name, "")
                values[f"project.{name}"] = values[f"pom.{name}"] = self._expanded(written, values)
            self._properties[folder] = values
        return self._properties[folder]

    @staticmethod
    def _expanded(text: str, values: Fields) -> str:
        for _ in range(_MOST_EXPANSIONS):
            if "${" not in text or len(text) > _LONGEST_VALUE:
                break
            text = _PROPERTY.sub(lambda found: values.get(found[1], found[0])[: _LONGEST_VALUE + 1], text)
        return text

    def _lineage(self, folder: str) -> list[str]:
        """The module and its parents in the repository. It ends with a malformed one, if there is one."""
        lineage = [folder]
        while len(lineage) < _MOST_PARENTS and (parent := self._parent(lineage[-1])) not in (None, *lineage):
            lineage.append(parent or "")
        return lineage

    def _parent(self, folder: str) -> str | None:
        pom = self._pom(folder)
        if pom is None or not pom.parent:
            return None
        name = pom.parent.get("artifactId")
        relative = (pom.parent.get("relativePath") or "..").removesuffix("pom.xml")
        beside = below(folder, relative)
        if self.is_module(beside) and ((above := self._pom(beside)) is None or above.fields.get("artifactId") == name):
            return beside
        named = self._by_artifact.get(name or "", [])
        return named[0] if len(named) == 1 else None

    @cached_property
    def _by_artifact(self) -> dict[str, list[str]]:
        paths = self._files.named("pom.xml")
        unread = [path for path in paths if folder_of(path) not in self._poms]
        self._poms |= {folder_of(path): read_pom(text) for path, text in self._files.tree.read_all(unread).items()}
        by_artifact = defaultdict(list)
        for folder in map(folder_of, paths):
            by_artifact[self.name_of(folder)].append(folder)
        return dict(by_artifact)

    def _pom(self, folder: str) -> Pom | None:
        if folder not in self._poms:
            self._poms[folder] = read_pom(self._files.read(inside(folder, "pom.xml")))
        return self._poms[folder]


def _key(fields: Fields) -> _Key:
    jar, kind = fields.get("classifier", ""), fields.get("type", "jar")
    jar = TEST if kind == "test-jar" or jar == "tests" else jar or ("" if kind in ("jar", "pom", "bundle") else kind)
    return fields.get("groupId", ""), fields.get("artifactId", ""), jar
