"""What stretches of code have in common, once they are matched, and what each of them would pass."""

from typing import NamedTuple

from clonegate.java.facts.declared import Member, TypeFacts
from clonegate.java.facts.type_names import names_in
from clonegate.java.rewriting.atoms import Atom, Local
from clonegate.refactor.patches.functions import Function
from clonegate.refactor.patches.meanings import Meaning, Scope
from clonegate.refactor.patches.passing import ValueType
from clonegate.refactor.patches.sources import Site


class Slot:
    """What the shared code takes from its callers. Tuples hold one entry for each site."""

    def __init__(self, atoms: tuple[Atom, ...], types: tuple[ValueType, ...], function: Function | None = None) -> None:
        self.atoms, self.types = atoms, types
        self.function = function  # if the callers pass lambdas
        self.positions: list[int] = []

    @property
    def is_value(self) -> bool:
        """Rather than a variable of every caller."""
        return not all(atom.local for atom in self.atoms)


class Name(NamedTuple):
    """A name of the shared code that stays a name."""

    position: int
    atoms: tuple[Atom, ...]
    meanings: tuple[Meaning, ...]
    twins: tuple[Member, ...] = ()  # if each site has a constant or a helper of its own, equal to the others
    helper: "Template | None" = None  # of twin helpers; None while they are being compared, as in a recursion

    @property
    def needs_instance(self) -> bool:
        if self.twins:
            return self.helper is not None and self.helper.needs_instance
        return any(meaning.holder for meaning in self.meanings)


class Template:
    def __init__(self, sites: tuple[Site, ...], scopes: tuple[Scope, ...]) -> None:
        self.sites, self.scopes = sites, scopes
        self.slots: list[Slot] = []
        self.names: list[Name] = []
        self.is_partial = False  # much of the clone stays in place
        self.locals: list[tuple[Local, ...]] = []  # those that stand for each other

    @property
    def values(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.is_value]

    @property
    def lambdas(self) -> int:
        return sum(slot.function is not None for slot in self.slots)

    @property
    def instance_name(self) -> str | None:
        """The first name in the code that needs an object."""
        return next((name.atoms[0].text for name in self.names if name.needs_instance), None)

    @property
    def needs_instance(self) -> bool:
        types = (scope.type(name) for scope, text in self.signature_types() for name in names_in(text))
        return any(name.needs_instance for name in self.names) or any(meaning.holder for meaning in types)

    @property
    def is_generic(self) -> bool:
        types = [scope.type(name) for scope, text in self.signature_types() for name in names_in(text)]
        meanings = [*types, *(name.meanings[0] for name in self.names)]
        return any(meaning.sort == "variable" and not meaning.holder for meaning in meanings)

    @property
    def owners(self) -> list[TypeFacts]:
        return list(dict.fromkeys(site.owner for site in self.sites))

    @property
    def declares_one_list_of_exceptions(self) -> bool:
        sides = zip(self.scopes, self.sites, strict=True)
        return len({scope.thrown_key(site.method.throws) for scope, site in sides}) == 1

    def signature_types(self) -> list[tuple[Scope, str]]:
        taken = [(self.scopes[0], slot.types[0].written) for slot in self.slots if slot.atoms[0].local]
        given = [(scope, site.outcome.type) for scope, site in zip(self.scopes, self.sites, strict=True)]
        return [*taken, *given, *((self.scopes[0], thrown) for thrown in self.sites[0].method.throws)]

    def with_helpers(self) -> list["Template"]:
        return [self, *(inner for name in self.names if name.helper for inner in name.helper.with_helpers())]

    def in_one_order(self) -> bool:
        """Whether all are whole methods with no difference, whose parameters stand for each other in order."""
        listed = [site.stretch.code.parameters for site in self.sites]
        if self.values or not all(site.stretch.whole for site in self.sites) or len(set(map(len, listed))) > 1:
            return False
        columns = list(zip(*listed, strict=True))
        types = [{(s.type_key(p.type), "..." in p.type) for s, p in zip(self.scopes, c, strict=True)} for c in columns]
        return all(tuple(a.local for a in slot.atoms) in columns for slot in self.slots) and all(
            len(keys) == 1 for keys in types
        )
