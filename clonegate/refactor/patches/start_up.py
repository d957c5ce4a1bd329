"""Whether it matters when a class is initialized. A call into another class may be what first sets that off."""

import re

from clonegate.java.facts.declared import FieldFacts, Member, TypeFacts
from clonegate.java.facts.type_names import is_constant_type
from clonegate.java.rewriting.atoms import Atom, Kind
from clonegate.java.rewriting.members import construction_code, initializer_of, start_up_code
from clonegate.java.rewriting.mentions import assignments_after_construction
from clonegate.refactor.patches.meanings import Scope
from clonegate.refactor.patches.sources import Site, Sources

# Types that only build values, and loggers. Nothing outside the class can tell when such code ran.
_HARMLESS = (
    r"java\.(?:util|time|math|text|nio\.charset)\.|java\.lang\.(?:String|Object|Math|Integer|Long|Short|Byte|Double|"
    r"Float|Boolean|Character|ThreadLocal|Enum)|com\.fasterxml\.jackson\.|com\.google\.(?:gson|common\.(?:collect|base))\.|"
    r"[\w.]+\.(?:LoggerFactory|LogFactory|LogManager|Logger)\b"
)
_NOT_HARMLESS = r"\.(?:Timer|Date|Calendar|Executors|ServiceLoader|ResourceBundle|prefs|\w*Executor)\b|\.now$"
_WRITING = r"getDefault|setDefault|getInteger|getLong|getBoolean|info|warn|warning|error|debug|log"


def is_quiet(sources: Sources, facts: TypeFacts) -> bool:
    """Initializing it, and the classes above it, has no effect outside them and depends on no changing state."""
    if facts not in sources.quiet:
        sources.quiet[facts] = False  # what a cycle of classes finds
        above = [each for each in sources.project.hierarchy.ancestors(facts) if _starts_with_its_heirs(each)]
        code = start_up_code(sources.file(facts.path), facts)
        own = all(_is_harmless(sources, facts, atoms) for atoms in code)
        sources.quiet[facts] = own and all(is_quiet(sources, each) for each in above)
    return sources.quiet[facts]


def _starts_with_its_heirs(facts: TypeFacts) -> bool:
    """An interface does only if it has code for their objects."""
    return facts.kind != "interface" or any(method.has_body and not method.static for method in facts.methods)


def is_started_by(facts: TypeFacts, heir: TypeFacts | None) -> bool:
    return heir is not None and (heir is facts or _starts_with_its_heirs(facts))


def is_inlined(sources: Sources, field: FieldFacts, depth: int = 0) -> bool:
    """Whether it is a compile-time constant, so that reading it initializes nothing."""
    value = initializer_of(sources.file(field.path), field) if field.constant and depth < 8 else []
    if not value or not is_constant_type(field.type):
        return False
    scope = Scope(sources.project, field.place)
    for atom in value:
        other = scope.meaning(atom).field if atom.kind is Kind.NAME else None
        if atom.kind not in (Kind.TOKEN, Kind.LITERAL) and not (other and is_inlined(sources, other, depth + 1)):
            return False
    return field.initializer != "null"


def can_be_used_from(sources: Sources, member: Member, user: TypeFacts | None) -> bool:
    """Without anything telling whether that is what initializes the member's class."""
    is_own = user is not None and member.owner in sources.project.hierarchy.lineage(user)
    is_constant = isinstance(member, FieldFacts) and is_inlined(sources, member)
    return is_own or is_constant or is_quiet(sources, member.owner)


def may_be_unset(sources: Sources, site: Site, field: FieldFacts) -> bool:
    """Whether the site's code could run while its class or its object is still being set up, before the field is."""
    hierarchy = sources.project.hierarchy
    if is_inlined(sources, field):
        return False
    if field.static:
        code = start_up_code(sources.file(field.path), field.owner)
        earlier = [
            atom for atoms in code for atom in atoms if field.initializer is None or atom.end <= field.start_byte
        ]
        return "final" not in field.modifiers or not _is_harmless(sources, field.owner, earlier)
    is_called_from_above = site.method.visibility != "private" and hierarchy.external_ancestors(field.owner)
    if (
        site.method.constructor
        or is_called_from_above
        or assignments_after_construction(sources.file(field.path), field)
    ):
        return True
    return any(_uses_itself_early(sources, each) for each in hierarchy.lineage(field.owner))


def _uses_itself_early(sources: Sources, facts: TypeFacts) -> bool:
    """Its constructors or initializers call a method of the object, or hand the object out."""
    scope = Scope(sources.project, facts.inside)
    for atom in (atom for atoms in construction_code(sources.file(facts.path), facts) for atom in atoms):
        is_own = atom.kind in (Kind.CALL, Kind.NEW) and scope.meaning(atom).holder is not None
        if is_own or atom.kind is Kind.THIS or (atom.enclosed and atom.kind is Kind.CALL):
            return True
    return False


def _is_harmless(sources: Sources, owner: TypeFacts, atoms: list[Atom]) -> bool:
    scope = Scope(sources.project, owner.inside)
    return all(_is_harmless_atom(sources, scope, atom) for atom in atoms)


def _is_harmless_atom(sources: Sources, scope: Scope, atom: Atom) -> bool:
    if (
        atom.kind is Kind.OPAQUE
        or atom.text == "throw"
        or (re.fullmatch(_WRITING, atom.simple_name) and atom.is_method)
    ):
        return False
    if atom.kind not in (Kind.NAME, Kind.NEW, Kind.CALL):
        return True
    meaning = scope.meaning(atom)
    if field := meaning.field:
        if field.owner is scope.owner or is_inlined(sources, field):
            return True
        return field.constant and field.owner.kind == "enum" and is_quiet(sources, field.owner)
    if scope.owner.kind == "enum" and atom.kind is Kind.CALL and atom.qualifier in ("", scope.owner.name):
        return atom.simple_name == "values" or atom.simple_name.startswith("get")
    name = meaning.key if isinstance(meaning.key, str) else ""
    return bool(re.match(_HARMLESS, name)) and not re.search(_NOT_HARMLESS, name)
