"""The checked exceptions that a call may throw, where the sources or the JDK's habits say."""

import re

from clonegate.java.rewriting.atoms import Atom, Kind
from clonegate.java.rewriting.values import chain_of
from clonegate.refactor.patches import lombok
from clonegate.refactor.patches.chains import class_of
from clonegate.refactor.patches.meanings import Scope
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.words import LOGGING

_WITHOUT_CHECKED_EXCEPTIONS = (
    r"java\.util\.(?:\w*(?:List|Map|Set)|Collections?|Arrays|Objects|Map\.Entry|Iterator|Date)(?:\.|$)|java\.time\.|"
    r"java\.lang\.(?:String|StringBuilder|StringBuffer|Math|Integer|Long|Double|Boolean|Character|\w*Exception|"
    r"Throwable|System\.(?:currentTimeMillis|nanoTime|getProperty|getenv|arraycopy))(?:\.|$)|.*\.Logger$"
)
_MAY_THROW_ALL_THE_SAME = ("getBytes", "wait", "String", "clone", "finalize", "resolveConstantDesc")


def thrown_by(site: Site, scope: Scope, call: Atom) -> list[str] | None:
    """Their simple names, for all the overloads that it may choose. None if that is unknown."""
    project = scope.project
    meaning = class_of(scope, chain_of(call, site.stretch.code)) if call.kind is Kind.MEMBER else scope.meaning(call)
    if meaning is None or call.simple_name in _MAY_THROW_ALL_THE_SAME:
        return None
    methods, owner = meaning.methods, meaning.type or meaning.holder
    if meaning.type and call.kind is Kind.NEW:
        methods = [each for each in meaning.type.methods if each.constructor]
    elif owner and project.hierarchy.external_ancestors(owner):
        return None  # a library may bring another overload
    elif meaning.type and call.kind is Kind.MEMBER:
        methods = list(project.names.methods_of(meaning.type, call.text).target or ())
        if not methods:
            lineage = project.hierarchy.lineage(meaning.type)
            is_delegated = any("Delegate" in field.annotations for each in lineage for field in each.fields)
            return [] if not is_delegated and any(lombok.may_generate(each, call.text) for each in lineage) else None
    elif not methods:
        is_logger = call.kind is Kind.MEMBER and call.text in LOGGING and meaning.key == ""
        return [] if is_logger or re.match(_WITHOUT_CHECKED_EXCEPTIONS, str(meaning.key)) else None
    declared = ((Scope(project, each.place), thrown) for each in methods for thrown in each.throws)
    return [thrown.rpartition(".")[2] for there, thrown in declared if not there.is_unchecked(thrown)]


def thrown_within(site: Site, scope: Scope) -> list[list[str] | None]:
    """The same for each call, each `throw` and each resource of a site."""
    found: list[list[str] | None] = []
    atoms = site.stretch.atoms
    for at, atom in enumerate(atoms):
        if atom.arguments is not None:
            found.append(thrown_by(site, scope, atom))
        elif atom.kind is Kind.TOKEN and atom.text == "throw":
            created = atoms[at + 2] if atoms[at + 1].text == "new" and atoms[at + 2].is_thrown else None
            found.append(created and ([] if scope.is_unchecked(created.text) else [created.simple_name]))
        elif atom.kind is Kind.EXPRESSION or (atom.text == "try" and atoms[at + 1].text == "("):
            found.append(None)
    return found
