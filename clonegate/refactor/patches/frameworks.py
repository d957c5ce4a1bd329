"""What acts on a method from outside its body: annotations, locks, serialization and looking at the caller."""

from collections.abc import Iterable

from clonegate.java.facts.annotations import INERT
from clonegate.java.facts.declared import MethodFacts
from clonegate.java.rewriting.atoms import Kind
from clonegate.java.rewriting.members import parameter_annotations
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.sources import Site, Sources

_CALLED_BY_NAME = frozenset("readObject writeObject readObjectNoData readResolve writeReplace main".split())
_SEEING_THE_STACK = frozenset(
    """getStackTrace StackWalker getCallerClass getEnclosingMethod getEnclosingClass getClassContext lookup
    doPrivileged""".split()
)
_CHECKING_THE_CALLER = frozenset("newInstance invoke setAccessible newUpdater getUnsafe".split())


def are_inert(annotations: Iterable[str]) -> bool:
    return all(name.rpartition(".")[2] in INERT for name in annotations)


def acts_as_written(sources: Sources, method: MethodFacts) -> bool:
    """Calling it does what its body says, and nothing finds it by its name."""
    annotations = [*method.annotations, *parameter_annotations(sources.file(method.path), method)]
    unusual = not method.modifiers.isdisjoint(("synchronized", "strictfp", "native"))
    return are_inert(annotations) and not (unusual or method.constructor or method.name in _CALLED_BY_NAME)


def require_indifferent_to_its_method(site: Site, leaves_its_class: bool) -> None:
    names = {atom.simple_name for atom in site.stretch.atoms if atom.kind in (Kind.CALL, Kind.MEMBER, Kind.TYPE)}
    names |= {atom.qualifier for atom in site.stretch.atoms if atom.kind is Kind.CALL}
    if not any(atom.kind is Kind.MEMBER and atom.text == "newInstance" for atom in site.stretch.atoms):
        names.discard("newInstance")  # a static factory, and not reflection's
    if "MethodHandles" not in names:
        names.discard("lookup")
    if seeing := names & (_SEEING_THE_STACK | _CHECKING_THE_CALLER if leaves_its_class else _SEEING_THE_STACK):
        raise Refusal(Failed.INSTANCE, f"what `{min(seeing)}` does depends on where it is called")
    if "SneakyThrows" in site.method.annotations:
        raise Refusal(Failed.EXCEPTIONS, f"`@SneakyThrows` hides what {site.label} throws")
    around = {name for each in site.owner.enclosing for name in (*each.annotations, *each.modifiers)}
    if "strictfp" in site.method.modifiers or (leaves_its_class and around & {"strictfp", "ExtensionMethod"}):
        raise Refusal(Failed.KIND, f"{site.label} is compiled in a way of its own")
