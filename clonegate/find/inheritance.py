"""A method without Javadoc is described by the one that it overrides."""

from functools import cache
from typing import TYPE_CHECKING

from clonegate.index.tree import Index
from clonegate.java.facts.type_names import simple_name
from clonegate.java.javadoc import first_sentence
from clonegate.java.modifiers import is_private, is_static
from clonegate.java.source import MAX_FILE_BYTES, decode
from clonegate.records.found import Found
from clonegate.records.methods import Method
from clonegate.snapshot.base import Snapshot

if TYPE_CHECKING:
    from clonegate.java.facts.declared import FileFacts, MethodFacts


def with_inherited_summaries(results: list[Found], index: Index, files: Snapshot, encoding: str) -> list[Found]:
    """Supertypes come from the index, since the project model would list the whole tree and read its builds."""
    above = {found.method: _files_above(found.method, index) for found in results if not found.summary}
    numbers = {
        path: file for paths in above.values() for path in paths if (file := index.listing.find(path)) is not None
    }
    if not numbers:
        return results
    contents = dict(zip(numbers, files.blobs.read(list(map(index.listing.blob, numbers.values()))), strict=True))

    @cache
    def facts_of(path: str) -> "FileFacts":
        from clonegate.java.facts.reading import read_facts

        return read_facts(path, decode(contents[path], encoding))

    def inherited(method: Method) -> str:
        name = method.name.encode(encoding, "replace")
        likely = (path for path in above[method] if len(contents[path]) <= MAX_FILE_BYTES and name in contents[path])
        sentences = (
            first_sentence(file.source, declared.start_byte)
            for file in map(facts_of, likely)
            for owner in file.types[:1]
            for declared in owner.methods
            if _overrides(method, declared)
        )
        return next(filter(None, sentences), "")

    return [found._replace(summary=found.summary or inherited(found.method)) for found in results]


def _files_above(method: Method, index: Index) -> list[str]:
    """Nearer supertypes first."""
    if method.kind != "method" or is_static(method) or is_private(method):
        return []
    return [path for name in index.ancestors_of(method) if (path := index.file_declaring(name, method.path))]


def _overrides(method: Method, declared: "MethodFacts") -> bool:
    own = method.parameters.split(",") if method.parameters else []
    if declared.name != method.name or len(declared.parameters) != len(own):
        return False
    variables = {*declared.type_parameters, *declared.owner.type_parameters}
    pairs = zip(map(simple_name, own), (simple_name(parameter.type) for parameter in declared.parameters), strict=True)
    is_inherited = not declared.static and declared.visibility != "private"
    return is_inherited and all(mine == theirs or theirs.rstrip("[]") in variables for mine, theirs in pairs)
