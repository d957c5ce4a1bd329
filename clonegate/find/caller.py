"""Whether the methods that were found can be called from a file, which need not exist yet."""

from clonegate.errors import ClonegateError
from clonegate.java.drafts import empty_class
from clonegate.project.files import folder_of
from clonegate.project.project import Project
from clonegate.project.reach import reachable_from
from clonegate.records.found import Found
from clonegate.scope import is_java
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.overlay import Overlaid


def with_reach(results: list[Found], files: Snapshot, path: str, encoding: str) -> list[Found]:
    if not is_java(path):
        raise ClonegateError(f"{path} is no Java file", "Name the file that would make the call")
    project = Project(files, encoding)
    if not ((facts := project.files.facts(path)) and facts.types):
        draft = new_file(path, project).encode(encoding, "replace")
        project = Project(Overlaid(files, {path: draft}), encoding)
        facts = project.files.facts(path)
    if not (facts and facts.types):
        return results
    place = facts.types[0].inside

    def reach(found: Found) -> bool | None:
        if found.method.kind == "lambda":
            return None  # a field, which is used and not called
        target = project.files.method_at(found.method.place)
        return reachable_from(project, place, target) if target else None

    return [found._replace(reachable=reach(found)) for found in results]


def new_file(path: str, project: Project) -> str:
    return empty_class(path, _package_for(path, project))


def _package_for(path: str, project: Project) -> str:
    """That of the files beside it, or else what follows the source root."""
    for neighbour in filter(is_java, project.files.in_folder(folder_of(path))):
        if neighbour != path and (facts := project.files.facts(neighbour)):
            return facts.package
    folders = f"/{folder_of(path)}/".rpartition("/java/")[2].split("/")
    return ".".join(filter(str.isidentifier, folders))
