"""One side of a clone, with what the project knows about the names in it."""

import re
from dataclasses import replace
from functools import cached_property

from clonegate.java.blocks import cut_block, own_span
from clonegate.java.facts.block_flow import BlockFlow, flow_of
from clonegate.java.facts.declared import FieldFacts, MethodFacts, TypeFacts
from clonegate.java.facts.uses import uses_of
from clonegate.java.roles import Role, role_of
from clonegate.project.names import FieldAnswer, MethodsAnswer
from clonegate.project.project import Project
from clonegate.project.types import TypeAnswer
from clonegate.records.methods import Method, Span

# Every class has a logger of its own, and so will the helper's.
_LOGGER = re.compile(r"(?:this\.)?(?:[a-z]?_)?log(?:ger)?", re.IGNORECASE)


def is_logger(name: str) -> bool:
    return bool(_LOGGER.fullmatch(name))


class Side:
    def __init__(self, project: Project, method: Method, owner: TypeFacts, span: Span | None = None) -> None:
        """With a span, only that block of the method."""
        self.project, self.method, self.owner, self.span = project, method, owner, span
        self.part = cut_block(method, span) if span else method
        self.extent = span or own_span(method)
        self.facts = project.files.method_at(method.place)
        self.uses = uses_of(self.part.code)
        self.locals = uses_of(method.code).locals
        self.source_set = project.modules.source_set(method.path)

    @classmethod
    def of_helper(cls, project: Project, facts: MethodFacts) -> "Side":
        file = project.files.facts(facts.path)
        text = file.text_of(facts) if file else ""
        heading = facts.path, facts.owner.name, facts.name, ""
        extent = facts.line, facts.line + text.count("\n"), facts.start_byte, facts.end_byte
        method = Method(*heading, "method", "", *extent, modifiers="", code=text, token_count=0, digest=0)
        return cls(project, method, facts.owner)

    @property
    def static(self) -> bool:
        return self.facts.static if self.facts else "static" in self.method.modifiers or self.method.name == "<static>"

    @cached_property
    def flow(self) -> BlockFlow:
        return flow_of(self.method, self.part, self.span) if self.span else BlockFlow()

    @cached_property
    def fields(self) -> dict[str, FieldAnswer]:
        """By name, without `this.`. Of `a.b.c` only `a` is taken from the class, unless it is a type."""
        found = {}
        for written in self.uses.names:
            name = self._field_in(written)
            if name and not is_logger(name):
                found[name.removeprefix("this.")] = self.project.names.field(name, self.method.place)
        return found

    @cached_property
    def assigned_fields(self) -> list[str]:
        names = (name.removeprefix("this.") for name in self.uses.assigned if name not in self.locals)
        return [name for name in names if name in self.fields]

    @cached_property
    def helpers(self) -> dict[str, MethodsAnswer]:
        """The methods that it calls without a receiver, other than itself."""
        found = {}
        for receiver, name, arguments in self.uses.calls:
            if receiver in ("", "this"):
                answer = self.project.names.methods(name, self.method.place)
                fitting = tuple(each for each in answer.target or () if arguments is None or each.takes(arguments))
                if self.span or fitting != (self.facts,):
                    found[name] = replace(answer, target=fitting) if fitting else answer
        return found

    @cached_property
    def types(self) -> dict[str, TypeAnswer]:
        firsts = (name.partition(".")[0] for name in self.uses.names)
        before_dots = (name for name in firsts if self._is_type(name))
        names = dict.fromkeys([*self.uses.types, *before_dots])
        return {name: self.project.names.type(name, self.method.place) for name in names}

    def type_of(self, name: str) -> str:
        """As it is written for a local or a field, or the name itself for a class. "" if it is not known."""
        if name in self.locals:
            return self.locals[name]
        answer = self.fields.get(name.removeprefix("this."))
        return answer.target.type if answer and answer.target else name if name in self.types else ""

    def is_own(self, member: FieldFacts | MethodFacts) -> bool:
        """Whether its class, or one around it, declares or inherits the member."""
        return any(self.project.hierarchy.is_subtype(around, member.owner) for around in self.owner.enclosing)

    def _is_type(self, name: str) -> bool:
        if name in self.locals or not name[0].isupper() or is_logger(name):
            return False
        names, place = self.project.names, self.method.place
        if names.field(name, place).origin != "unknown":
            return False
        as_type = names.type(name, place)  # such as `UUID`, which is written like a constant
        return role_of(name) is Role.TYPE or (as_type.certain and as_type.origin != "unknown")

    def _field_in(self, written: str) -> str:
        first, *rest = written.split(".")
        if first == "this":
            return f"this.{rest[0]}" if rest[0] != "this" else ""
        if first in self.locals:
            return ""
        if self._is_type(first):
            return written if rest and role_of(rest[-1]) is not Role.TYPE and rest[-1] != "this" else ""
        is_package = len(rest) > 1 and not self.project.names.field(first, self.method.place).target
        return "" if is_package else first
