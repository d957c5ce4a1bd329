"""Makes each name of shared code mean in its new home what it meant where it stood."""

from clonegate.java.facts.declared import FieldFacts, Member, MethodFacts, TypeFacts
from clonegate.java.facts.type_names import names_in
from clonegate.java.rewriting.atoms import Atom, Kind
from clonegate.java.rewriting.layout import text_at
from clonegate.java.rewriting.members import declares_one, documentation_of, initializer_of
from clonegate.java.rewriting.mentions import hides_class
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.homes import Home, has_library, is_visible, object_for
from clonegate.refactor.patches.meanings import Meaning, Scope
from clonegate.refactor.patches.passing import ValueType
from clonegate.refactor.patches.start_up import is_inlined, is_quiet
from clonegate.refactor.patches.templates import Slot, Template


class Speller:
    def __init__(self, draft: Draft, home: Home, users: list[str]) -> None:
        self.draft, self.home, self.users, self.project = draft, home, users, draft.project
        self.there = Scope(draft.project, home.place) if home.place else None

    def types(self, written: str, scope: Scope) -> str:
        for name in names_in(written):
            self._type(name, scope)
        return written

    def slot_type(self, slot: Slot, at: int, scope: Scope) -> str:
        if (function := slot.function) is None:
            return self._value_type(slot.types[at])
        qualified = f"java.{'lang' if function.interface == 'Runnable' else 'util.function'}.{function.interface}"
        self.import_type(function.interface, Meaning("type", qualified, name=qualified))
        arguments = [self.types(column[at].type, scope) for column in function.parameters]
        arguments += [self._value_type(function.result)] if function.returns_object else []
        return f"{function.interface}<{', '.join(arguments)}>" if arguments else function.interface

    def _value_type(self, found: ValueType) -> str:
        if found.place:
            return self.types(found.written, Scope(self.project, found.place))
        simple = found.written.rpartition(".")[2]
        if "." in found.written:
            self.import_type(simple, Meaning("type", found.written, name=found.written))
        return simple

    def import_type(self, simple: str, meaning: Meaning) -> None:
        there, home = self.there and self.there.type(simple), self.home
        self.draft.claim(home.path, simple, meaning.key)
        if there and there.key == meaning.key:
            return
        if not meaning.name or (there and (there.sort == "variable" or (there.type and there.type.outer))):
            raise Refusal(Failed.NAME, f"`{simple}` may be another type in `{home.name}`")
        if meaning.type is None and not has_library(self.draft.sources, home, self.users, meaning.name):
            raise Refusal(Failed.LIBRARY, f"the module of `{home.name}` is not known to have `{meaning.name}`")
        if home.facts or meaning.name not in (f"java.lang.{simple}", f"{home.package}.{simple}", simple):
            self._import(simple, meaning.name, static=False)

    def name(self, atom: Atom, meaning: Meaning, scope: Scope) -> str | None:
        """What must be written for it, or None if it can stay. Refuses what cannot be reached."""
        if scope.owner is self.home.facts:
            return None
        if meaning.sort in ("type", "variable") and atom.kind is not Kind.LABEL:
            self._type(atom.text, scope)
            return None
        there = self.there.meaning(atom) if self.there else None
        if there and there.key == meaning.key and meaning.holder:  # it may be what an override stands for
            return None
        if hidden := [member for member in meaning.members if not is_visible(self.project, member, self.home)]:
            raise Refusal(Failed.REACH, f"`{hidden[0].name}` cannot be reached from `{self.home.name}`")
        if (there and there.key == meaning.key) or (atom.kind is Kind.LABEL and not there and meaning.sort == "type"):
            return None
        if meaning.holder or meaning.sort not in ("field", "method", "foreign") or atom.kind is Kind.LABEL:
            raise Refusal(Failed.INSTANCE, f"`{atom.text}` cannot be used in `{self.home.name}`")
        if atom.qualifier not in ("", "this"):
            self._type(atom.qualifier, scope)
            return None
        return self._static_member(atom, meaning, scope, there)

    def qualified(self, atom: Atom, member: Member) -> str:
        separator = "::" if "::" in atom.text else "."
        if member.owner is self.home.facts and separator == ".":
            return member.name
        top = member.owner.enclosing[-1]
        if any(hides_class(self.draft.sources.file(path), top.name) for path in self.users):
            raise Refusal(Failed.NAME, f"`{top.name}` also means something else in the code")
        self.import_type(top.name, Meaning("type", top, type=top, name=top.qualified_name))
        return f"{member.owner.nested_name}{separator}{member.name}"

    def carry_constant(self, field: FieldFacts) -> str:
        """Declares a private constant of the home, like one that the code can no longer reach."""
        if field in self.draft.carried:
            return field.name
        file, scope = self.draft.sources.file(field.path), Scope(self.project, field.place)
        if self._is_taken(field.name) or not declares_one(file, field) or field.annotations:
            raise Refusal(Failed.NAME, f"the constant `{field.name}` cannot be declared in `{self.home.name}`")
        if self.home.facts and not (
            is_inlined(self.draft.sources, field) or is_quiet(self.draft.sources, self.home.facts)
        ):
            raise Refusal(Failed.START_UP, f"`{self.home.name}` could use `{field.name}` before it has its value")
        self.draft.claim(self.home.path, field.name, field)
        atoms = initializer_of(file, field)
        for atom in (atom for atom in atoms if atom.kind in (Kind.NAME, Kind.CALL, Kind.NEW)):
            meaning = scope.meaning(atom)
            if meaning.field and not atom.qualifier and meaning.field.owner is field.owner:
                self.carry_constant(meaning.field)
            elif self.name(atom, meaning, scope):
                raise Refusal(Failed.REACH, f"the constant `{field.name}` depends on `{atom.text}`")
        indent, style = self.draft.layout_in(self.home)
        value = file.written(field.start_byte, field.end_byte).partition("=")[2]
        lines = [
            documentation_of(file, field),
            f"private static final {self.types(field.type, scope)} {field.name} ={value}",
        ]
        texts = (text_at(file, field.start_byte, line).at(indent, style) for line in lines if line)
        self.draft.add_constant(self.home, "".join(f"{text}\n" for text in texts))
        self.draft.carried[field] = field.name
        self.draft.maybe_unused.add(field)
        return field.name

    def _static_member(self, atom: Atom, meaning: Meaning, scope: Scope, there: Meaning | None) -> str | None:
        member = meaning.members[0] if meaning.members else None
        imported = f"{member.owner.qualified_name}.{member.name}" if member else meaning.name
        was_imported = any(each.name == imported for each in self.draft.sources.facts(scope.place[0]).imports)
        if member and (not was_imported or self._is_taken(member.name)):
            return self.qualified(atom, member)
        if not imported or (there and there.members):
            raise Refusal(Failed.NAME, f"`{atom.text}` may be something else in `{self.home.name}`")
        if member is None and not has_library(self.draft.sources, self.home, self.users, imported):
            raise Refusal(Failed.LIBRARY, f"the module of `{self.home.name}` is not known to have `{imported}`")
        self.draft.claim(self.home.path, atom.text, imported)
        self._import(atom.text, imported, static=True)
        return None

    def _type(self, name: str, scope: Scope) -> None:
        meaning, head = scope.type(name), name.partition(".")[0]
        if scope.owner is self.home.facts or (meaning.sort == "variable" and not meaning.holder):
            return
        if meaning.type and not is_visible(self.project, meaning.type, self.home):
            raise Refusal(Failed.REACH, f"`{name}` cannot be reached from `{self.home.name}`")
        if meaning.sort == "type" and head[0].islower() and meaning.key in (name, meaning.type):
            is_available = (
                meaning.type or "." not in name or has_library(self.draft.sources, self.home, self.users, name)
            )
            if not is_available:
                raise Refusal(Failed.LIBRARY, f"the module of `{self.home.name}` is not known to have `{name}`")
        else:
            self.import_type(head, scope.type(head))

    def _import(self, simple: str, qualified: str, static: bool) -> None:
        if (qualified, static) not in self.draft.imports[self.home.path]:
            if self._is_taken(simple) or simple == self.home.name:
                raise Refusal(Failed.NAME, f"`{simple}` already means something else in `{self.home.name}`")
            self.draft.imports[self.home.path].add((qualified, static))

    def _is_taken(self, name: str) -> bool:
        return self.home.facts is not None and name in self.draft.sources.file(self.home.path).tokens


def require_one_object(template: Template, home: TypeFacts) -> None:
    """The instance members that the code uses belong to the very object on which each site would call it."""
    project = template.scopes[0].project
    for name in template.names if len(template.owners) > 1 else ():
        for site, meaning in zip(template.sites, name.meanings, strict=True):
            if name.needs_instance and meaning.holder is not object_for(project, site.place, home):
                raise Refusal(Failed.INSTANCE, f"`{name.atoms[0].text}` belongs to another object in each")
            if name.needs_instance and meaning.holder is not home and any(map(_is_generic, meaning.members)):
                raise Refusal(Failed.TYPES, f"the type of `{name.atoms[0].text}` depends on the subclass")


def _is_generic(member: Member) -> bool:
    written = [member.type] if isinstance(member, FieldFacts) else _signature(member)
    return any(name in member.owner.type_parameters for text in written for name in names_in(text))


def _signature(method: MethodFacts) -> list[str]:
    return [method.return_type, *method.throws, *(parameter.type for parameter in method.parameters)]
