"""The modules of Java's own module system, which hide packages whatever the build allows."""

from functools import cached_property

from clonegate.java.facts.descriptors import Descriptor, read_descriptor
from clonegate.project.files import Files, inside

_FILE = "module-info.java"


class PlatformModules:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._read: dict[str, Descriptor | None] = {}

    def at(self, root: str) -> Descriptor | None:
        """The descriptor of a source root."""
        return self._descriptor(inside(root, _FILE))

    def reads(self, module: Descriptor, other: Descriptor) -> bool:
        read = {module.name, "java.base", *module.requires}
        pending = list(module.requires)
        while pending and other.name not in read:
            required = self._by_name.get(pending.pop())
            passed_on = {name for name, transitive in required.requires.items() if transitive} if required else set()
            pending += passed_on - read
            read |= passed_on
        return other.name in read

    @cached_property
    def _by_name(self) -> dict[str, Descriptor]:
        return {found.name: found for path in self._files.named(_FILE) if (found := self._descriptor(path))}

    def _descriptor(self, path: str) -> Descriptor | None:
        if path not in self._read:
            self._read[path] = read_descriptor(self._files.text(path) or "")
        return self._read[path]
