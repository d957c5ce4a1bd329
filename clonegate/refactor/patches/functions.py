"""Whether an expression in which the copies differ can be passed as a lambda, and so still run where it did."""

import re
from typing import NamedTuple

from clonegate.java.facts.type_names import element_of, is_constant_type, names_in
from clonegate.java.rewriting.atoms import Atom, Local
from clonegate.java.rewriting.expressions import (
    atoms_in,
    handlers_of,
    holds_a_lambda,
    is_effectively_final,
    may_be_constant_expression,
    required_type,
)
from clonegate.java.rewriting.values import chain_of, needs_a_constant
from clonegate.java.roles import PRIMITIVES
from clonegate.project.files import folder_of
from clonegate.refactor.patches.chains import type_of
from clonegate.refactor.patches.meanings import Scope
from clonegate.refactor.patches.passing import ValueType
from clonegate.refactor.patches.sources import Site, Sources
from clonegate.refactor.patches.throwing import thrown_by

# By what it returns: the interface for no, one and two parameters, and the method of each.
_INTERFACES = {
    "void": "Runnable.run Consumer.accept BiConsumer.accept",
    "boolean": "BooleanSupplier.getAsBoolean Predicate.test BiPredicate.test",
    "int": "IntSupplier.getAsInt ToIntFunction.applyAsInt ToIntBiFunction.applyAsInt",
    "long": "LongSupplier.getAsLong ToLongFunction.applyAsLong ToLongBiFunction.applyAsLong",
    "double": "DoubleSupplier.getAsDouble ToDoubleFunction.applyAsDouble ToDoubleBiFunction.applyAsDouble",
    "": "Supplier.get Function.apply BiFunction.apply",
}
_FUNCTIONAL = frozenset(re.findall(r"(\w+)\.", " ".join(_INTERFACES.values())))


class Function(NamedTuple):
    result: ValueType
    parameters: tuple[tuple[Local, ...], ...]  # each with the local of every site

    @property
    def interface(self) -> str:
        return self._entry.partition(".")[0]

    @property
    def method(self) -> str:
        return self._entry.partition(".")[2]

    @property
    def returns_object(self) -> bool:
        return self.result.written not in _INTERFACES

    @property
    def _entry(self) -> str:
        return _INTERFACES["" if self.returns_object else self.result.written].split()[len(self.parameters)]


def has_lambdas(sources: Sources, site: Site) -> bool:
    """Code beside it shows that the module is compiled as Java 8 or later."""
    files = sources.project.files
    if holds_a_lambda(site.stretch.file.source):
        return True
    return any(map(holds_a_lambda, files.tree.read_all(files.in_folder(folder_of(site.method.path))).values()))


def parameters_of(site: Site, expression: Atom) -> list[Local]:
    """The locals of the shared code that it reads. Those of the method around that code are captured."""
    used = (atom.local for atom in atoms_in(expression, site.stretch.code) if atom.local)
    return list(dict.fromkeys(local for local in used if site.stretch.start <= local.start < expression.start))


def result_type(site: Site, scope: Scope, expression: Atom) -> ValueType | None:
    """None unless a lambda can hold the expression."""
    code = site.stretch.code
    required = required_type(expression, code)
    found = (required, site.place) if required else type_of(scope, chain_of(expression, code))
    if found is None or expression.enclosed or site.method.constructor:
        return None
    written, there = found[0].replace("...", "[]"), Scope(scope.project, found[1])
    if (written in PRIMITIVES and written not in _INTERFACES) or not _is_plain(written, there):
        return None
    if (
        is_constant_type(written)
        and may_be_constant_expression(expression)
        and needs_a_constant(expression, written, code)
    ):
        return None
    if not (_can_reach_its_locals(site, scope, expression) and _throws_nothing_checked(site, scope, expression)):
        return None
    return ValueType(written, found[1], there.type_key(written))


def _is_plain(written: str, scope: Scope) -> bool:
    """It names no type variable, and is not generic without saying how."""
    meanings = [scope.type(name) for name in names_in(written)]
    is_raw = "<" not in written and any(each.type and each.type.type_parameters for each in meanings)
    return bool(meanings) and not is_raw and "<>" not in written and all(each.sort == "type" for each in meanings)


def _can_reach_its_locals(site: Site, scope: Scope, expression: Atom) -> bool:
    code, parameters = site.stretch.code, parameters_of(site, expression)
    for atom in atoms_in(expression, code):
        if (local := atom.local) is None:
            continue
        is_captured = local.start < site.stretch.start
        if atom.assigned or (local.origin == "pattern" and local.start >= expression.start):
            return False
        if is_captured and (not is_effectively_final(local, code) or element_of(local.type) in _FUNCTIONAL):
            return False
    fit = (
        each.type not in PRIMITIVES and _is_plain(each.type, scope) and each is not site.outcome.result
        for each in parameters
    )
    return len(parameters) <= 2 and all(fit)


def _throws_nothing_checked(site: Site, scope: Scope, expression: Atom) -> bool:
    """Either nothing around it would allow that, or each of its calls is known not to."""
    code = site.stretch.code
    handlers = handlers_of(expression, code)
    if handlers is not None and all(map(scope.is_unchecked, (*site.method.throws, *(h.type for h in handlers)))):
        return True
    return all(thrown_by(site, scope, atom) == [] for atom in atoms_in(expression, code) if atom.arguments is not None)
