"""The classes that could hold shared code, and what code in one of them can see."""

import re
from typing import NamedTuple

from clonegate.java.facts.declared import Member, Place, TypeFacts, Visibility
from clonegate.project.project import Project
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.sources import Site, Sources
from clonegate.refactor.patches.start_up import is_quiet, is_started_by

_JAVA_BASE = (
    r"java\.(?:lang|io|nio|math|text|time|security|util(?!\.logging|\.prefs)|net(?!\.http))\.|javax\.(?:crypto|net)\."
)
_REST_OF_THE_JDK = r"java\.(?:sql|util\.logging)\.|javax\.(?:sql|xml\.parsers)\."  # even Android has these


_UNREAD_BUILDS = ("build.xml", "BUILD", "BUILD.bazel", "BUCK")


class Home(NamedTuple):
    path: str
    package: str
    name: str  # with the names of the classes around it
    facts: TypeFacts | None  # None for a class that the patch creates

    @classmethod
    def of(cls, facts: TypeFacts) -> "Home":
        return cls(facts.path, facts.package, facts.nested_name, facts)

    @property
    def place(self) -> Place | None:
        return self.facts.inside if self.facts else None

    @property
    def takes_static_methods(self) -> bool:
        return self.facts is None or (not self.facts.local and (self.facts.static or self.facts.outer is None))


def is_visible(project: Project, declared: TypeFacts | Member, home: Home) -> bool:
    owner = declared if isinstance(declared, TypeFacts) else declared.owner
    if place := home.place:
        if isinstance(declared, TypeFacts):
            return project.access.to_type(declared, place) is True
        return project.access.to_member(declared, place) is True
    allowed = ("public", "protected", "package") if owner.package == home.package else ("public",)
    is_open = all(each.visibility in allowed for each in (declared, *owner.enclosing)) and not owner.local
    return (
        is_open and bool(owner.package or not home.package) and project.access.to_package_of(owner, home.path) is True
    )


def has_library(sources: Sources, home: Home, users: list[str], name: str) -> bool:
    """Whether the home's module is compiled against a type from outside the repository, as its imports show."""
    modules = sources.project.modules
    root = modules.source_set(home.path).root
    if re.match(_JAVA_BASE, name) or any(modules.source_set(path).root == root for path in users):
        return True
    if re.match(_REST_OF_THE_JDK, name) and not sources.project.files.named("module-info.java"):
        return True
    return re.split(r"\.(?=[A-Z])", name)[0] in sources.packages_imported_under(root)


def object_for(project: Project, place: Place, home: TypeFacts) -> TypeFacts | None:
    """The class around a place whose `this` is the nearest instance of the home."""
    owner = project.files.type_at(place)
    for around in owner.enclosing if owner else ():
        if home in project.hierarchy.lineage(around):
            return around
        if around.in_static_context:
            break
    return None


def visibility_for(project: Project, home: Home, site: Site, instance: bool) -> Visibility:
    """The least that lets the site call a method of the home."""
    owner, facts = site.owner, home.facts
    inheriting = facts and next((each for each in owner.enclosing if facts in project.hierarchy.ancestors(each)), None)
    if instance and inheriting and object_for(project, site.place, facts or owner) is not facts:
        return "protected"
    if facts and facts.enclosing[-1] is owner.enclosing[-1]:
        return "private"
    same_root = project.modules.source_set(home.path).module == project.modules.source_set(owner.path).module
    return "package" if home.package == owner.package and same_root else "protected" if inheriting else "public"


def require_reachable(sources: Sources, home: Home, site: Site) -> None:
    project, facts = sources.project, home.facts
    if home.package != site.owner.package and _may_be_shipped_apart(project, home, site):
        raise Refusal(Failed.REACH, f"the build may put package `{home.package}` in a jar that {site.label} lacks")
    if facts is None or facts is site.owner:
        return
    if facts.local or facts.deprecated or project.access.to_type(facts, site.place) is not True:
        reason = "is deprecated" if facts.deprecated else f"cannot be reached from {site.label}"
        raise Refusal(Failed.REACH, f"`{facts.name or 'the anonymous class'}` {reason}")
    if not is_started_by(facts, object_for(project, site.place, facts)) and not is_quiet(sources, facts):
        raise Refusal(Failed.START_UP, f"a call from {site.label} could initialize `{facts.name}`, which has effects")


def _may_be_shipped_apart(project: Project, home: Home, site: Site) -> bool:
    """Ant and Bazel often make several jars of one tree. Only a package that is in use is known to be there."""
    files, modules, path = project.files, project.modules, site.method.path
    if modules.build_of(modules.source_set(path).module.folder) or not any(map(files.named, _UNREAD_BUILDS)):
        return False
    return not re.search(
        rb"\bimport (?:static )?%b\.[A-Z*]" % re.escape(home.package.encode()), site.stretch.file.source
    )


def holds_helpers(owner: TypeFacts) -> bool:
    """It has no objects, so a public static method is at home in it, as it is not in a service or a controller."""
    members = [each for each in (*owner.methods, *owner.fields) if each.name != owner.name]
    return owner.kind == "class" and all(member.static for member in members)


def is_named_for_helpers(owner: TypeFacts) -> bool:
    return owner.name.endswith(("Util", "Utils", "Utilities", "Helper", "Helpers", "Support"))


def shared_classes(project: Project, owners: list[TypeFacts]) -> list[TypeFacts]:
    """The nearest class that all are in, then the nearest that all extend."""
    around = [each for each in owners[0].enclosing if all(each in other.enclosing for other in owners)]
    lineages = [project.hierarchy.lineage(owner) for owner in owners]
    above = [each for each in lineages[0] if each.kind == "class" and all(each in other for other in lineages)]
    return list(dict.fromkeys([*around[:1], *above[:1]]))
