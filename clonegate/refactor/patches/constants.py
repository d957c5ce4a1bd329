"""Whether the constants of different classes are interchangeable."""

import re
from collections.abc import Sequence

from clonegate.java.facts.declared import FieldFacts
from clonegate.java.rewriting.atoms import Kind
from clonegate.java.rewriting.members import initializer_of
from clonegate.refactor.patches.meanings import Meaning, Scope
from clonegate.refactor.patches.sources import Sources
from clonegate.refactor.patches.start_up import is_inlined, is_quiet

_DEEPEST = 6
# Constants and factories of the JDK whose values never change.
_IMMUTABLE = (
    r"java\.util\.regex\.Pattern\.(?:compile|[A-Z_]+)|java\.util\.(?:List|Set|Map)\.of|java\.util\.Locale\.[A-Z_]+|"
    r"java\.time\.(?:Duration|Period|ZoneId|ZoneOffset)\.(?:of\w*|[A-Z_]+)|java\.math\.Big\w+(?:\.valueOf|\.[A-Z_]+)?|"
    r"java\.time\.format\.DateTimeFormatter\.(?:ofPattern|[A-Z_]+)|java\.nio\.charset\.StandardCharsets\.\w+|"
    r"java\.lang\.(?:Integer|Long|Short|Byte|Double|Float|Character|Math)\.[A-Z_]+"
)


def are_equal_constants(sources: Sources, fields: Sequence[FieldFacts], depth: int = 0) -> bool:
    """They have one type and one value, and that value cannot be changed."""
    if (
        depth > _DEEPEST
        or not all(field.constant for field in fields)
        or not all(map(_says_the_same, fields, fields[1:]))
    ):
        return False
    scopes = [Scope(sources.project, field.place) for field in fields]
    values = [initializer_of(sources.file(field.path), field) for field in fields]
    if len({scope.type_key(field.type) for scope, field in zip(scopes, fields, strict=True)}) > 1:
        return False
    if not values[0] or len({tuple(atom.shape for atom in value) for value in values}) > 1 or "[" in fields[0].type:
        return False
    for atoms in zip(*values, strict=True):
        if atoms[0].kind is Kind.TOKEN and atoms[0].text not in ("[", "{", "->"):
            continue
        if all(atom.kind is Kind.LITERAL and atom.text == atoms[0].text for atom in atoms):
            continue
        if any(atom.kind not in (Kind.NAME, Kind.CALL, Kind.NEW) for atom in atoms):
            return False
        if not _are_equal_parts(sources, list(map(Scope.meaning, scopes, atoms)), depth):
            return False
    return True


def _says_the_same(one: FieldFacts, other: FieldFacts) -> bool:
    """Two constants of one class mean different things, even while their values happen to agree."""
    return one.name == other.name or one.owner is not other.owner


def _are_equal_parts(sources: Sources, meanings: list[Meaning], depth: int) -> bool:
    fields = [meaning.field for meaning in meanings if meaning.field]
    if len(fields) < len(meanings):
        return len({meaning.key for meaning in meanings}) == 1 and bool(re.fullmatch(_IMMUTABLE, str(meanings[0].key)))
    if len(set(fields)) > 1:
        return are_equal_constants(sources, fields, depth + 1)
    owner = fields[0].owner
    return is_inlined(sources, fields[0]) or (owner.kind == "enum" and fields[0].constant and is_quiet(sources, owner))
