"""Supertypes and subtypes."""

from clonegate.java.facts.declared import TypeFacts
from clonegate.project.files import Files, folder_of
from clonegate.project.jdk import BARE_SUPERTYPES
from clonegate.project.types import TypeAnswer, Types

_MOST_SUBTYPES = 200


class Hierarchy:
    def __init__(self, files: Files, types: Types) -> None:
        self._files = files
        self._types = types
        self._children: dict[TypeFacts, list[TypeFacts] | None] = {}

    def supertypes(self, facts: TypeFacts) -> list[TypeAnswer]:
        return self._types.supertypes(facts)

    def superclass(self, facts: TypeFacts) -> TypeAnswer | None:
        """None if none is written."""
        return self.supertypes(facts)[0] if facts.superclass else None

    def lineage(self, facts: TypeFacts) -> list[TypeFacts]:
        """The type, and then its ancestors."""
        return self._types.lineage(facts)

    def ancestors(self, facts: TypeFacts) -> list[TypeFacts]:
        """Those in the repository: classes before interfaces, nearer ones first."""
        return self._types.lineage(facts)[1:]

    def external_ancestors(self, facts: TypeFacts) -> list[str]:
        """The names of those that may bring members which cannot be seen; "" for one that is unknown."""
        above = (answer for each in self._types.lineage(facts) for answer in self.supertypes(each))
        names = [answer.name for answer in above if not answer.target and answer.name not in BARE_SUPERTYPES]
        return ["java.lang.Enum", *names] if facts.kind == "enum" else names

    def is_subtype(self, facts: TypeFacts, other: TypeFacts) -> bool | None:
        """A type is its own subtype."""
        if other in self._types.lineage(facts):
            return True
        return None if "" in self.external_ancestors(facts) else False

    def common_superclass(self, one: TypeFacts, other: TypeFacts) -> TypeFacts | None:
        """The nearest class in the repository that both are or extend."""
        shared = self._types.lineage(other)
        return next((each for each in self._types.lineage(one) if each.kind == "class" and each in shared), None)

    def subtypes(self, facts: TypeFacts) -> list[TypeFacts] | None:
        """All in the repository, or None if they cannot be listed. This alone reads files that are not in hand."""
        found = [facts]
        for known in found:
            if known not in self._children:
                self._children[known] = self._direct_subtypes(known)
            children = self._children[known]
            if children is None or len(found) > _MOST_SUBTYPES:
                return None
            found += [child for child in children if child not in found]
        return found[1:]

    def _direct_subtypes(self, facts: TypeFacts) -> list[TypeFacts] | None:
        if "final" in facts.modifiers or facts.kind == "record" or not facts.name:
            return []
        paths = self._files.mentioning(facts.name, self._may_extend(facts))
        if paths is None:
            return None
        declared = (each for path in paths if (file := self._files.facts(path)) for each in file.types)
        naming = (
            each for each in declared if any(facts.name in (n or "") for n in (each.superclass, *each.interfaces))
        )
        return [each for each in naming if any(answer.target is facts for answer in self.supertypes(each))]

    def _may_extend(self, facts: TypeFacts) -> list[str]:
        if facts.local or facts.kind == "enum" or facts.visibility == "private":
            return [facts.path]
        if facts.visibility == "package":
            return self._files.in_package(facts.package, folder_of(facts.path))
        return self._files.under("")
