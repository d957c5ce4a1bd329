"""A method or a block of one, with what the project knows about the names in it. Each is resolved when asked for."""

import re
from functools import cached_property

from clonegate.java.analysis import analysed
from clonegate.java.blocks import cut_block, own_span
from clonegate.java.facts.block_flow import BlockFlow, flow_of
from clonegate.java.facts.declared import FieldFacts, MethodFacts, Place, TypeFacts
from clonegate.java.facts.uses import Uses, uses_of
from clonegate.java.facts.values import links_of
from clonegate.java.roles import Role, role_of
from clonegate.project.names import FieldAnswer, MethodsAnswer
from clonegate.project.project import Project
from clonegate.records.methods import Method, Span

Written = tuple[str, Place]  # a type, and where it is written
_VAR = r"\bvar\s+([\w$]+)\s*=(?=([^;]*))"
_LOGGER = re.compile(r"(?:this\.)?(?:[a-z]?_)?log(?:ger)?", re.IGNORECASE)


def is_logger(name: str) -> bool:
    return bool(_LOGGER.fullmatch(name))


class Side:
    def __init__(self, project: Project, method: Method, owner: TypeFacts, span: Span | None = None) -> None:
        """With a span, only that block of the method."""
        self.project, self.method, self.owner, self.span = project, method, owner, span
        self.facts = project.files.method_at(method.place)
        self.source_set = project.modules.source_set(method.path)

    @classmethod
    def of_helper(cls, project: Project, facts: MethodFacts) -> "Side":
        file = project.files.facts(facts.path)
        text = file.text_of(facts) if file else ""
        heading = facts.path, facts.owner.name, facts.name, ""
        extent = facts.line, facts.line + text.count("\n"), facts.start_byte, facts.end_byte
        method = Method(*heading, "method", "", *extent, modifiers="", code=text, token_count=0, digest=0)
        return cls(project, method, facts.owner)

    def cut_to(self, span: Span | None) -> "Side":
        return Side(self.project, self.method, self.owner, span)

    @cached_property
    def part(self) -> Method:
        return cut_block(self.method, self.span) if self.span else self.method

    @property
    def extent(self) -> Span:
        return self.span or own_span(self.method)

    @cached_property
    def uses(self) -> Uses:
        return uses_of(self.method.code, *(analysed(self.method).characters_of(self.span) if self.span else ()))

    @cached_property
    def locals(self) -> dict[str, str]:
        """Of several with one name, a block means the last before its end."""
        whole = uses_of(self.method.code).locals
        if self.span is None or all(whole.values()):
            return whole
        return whole | uses_of(self.method.code, 0, analysed(self.method).characters_of(self.span)[1]).locals

    @property
    def static(self) -> bool:
        in_field = any(field.static and field.holds(self.method.place) for field in self.owner.fields)
        return self.facts.static if self.facts else in_field or self.method.name == "<static>"

    @cached_property
    def flow(self) -> BlockFlow:
        return flow_of(self.method, self.span) if self.span else BlockFlow()

    @cached_property
    def fields(self) -> list[str]:
        """Without `this.` and loggers. Of `a.b.c` only `a` is taken from the class, unless it is a type."""
        names = map(self._field_in, self.uses.names)
        return list(dict.fromkeys(name for name in names if name and not is_logger(name)))

    def field(self, name: str) -> FieldAnswer:
        return self.project.names.field(name.removeprefix("this."), self.method.place)

    @cached_property
    def assigned_fields(self) -> list[str]:
        names = (name.removeprefix("this.") for name in self.uses.assigned if name not in self.locals)
        return [name for name in names if name in self.fields]

    @cached_property
    def helpers(self) -> dict[str, MethodsAnswer]:
        """The methods that it calls without a receiver, other than itself."""
        found: dict[str, MethodsAnswer] = {}
        for receiver, name, arguments in self.uses.calls:
            if receiver in ("", "this"):
                answer = self.project.names.methods(name, self.method.place)
                fitting = tuple(each for each in answer.target or () if arguments is None or each.takes(arguments))
                if self.span or fitting != (self.facts,):
                    earlier = found[name].target or () if name in found else ()
                    found[name] = answer._replace(target=tuple(dict.fromkeys(earlier + fitting)) or answer.target)
        return found

    @cached_property
    def types(self) -> list[str]:
        firsts = (name.partition(".")[0] for name in self.uses.names)
        return list(dict.fromkeys([*self.uses.types, *filter(self._is_type, firsts)]))

    def type_of(self, name: str) -> Written | None:
        """Of a local or a field, or the name itself for a class."""
        if name in self.locals:
            return (self.locals[name], self.method.place) if self.locals[name] else None
        if name in self.types:
            return name, self.method.place
        field = self.field(name).target
        return (field.type, field.place) if field else None

    def type_of_expression(self, expression: str) -> Written | None:
        """Known only for a chain of the repository's fields and methods."""
        first, *links = links_of(expression) or [""]
        names = self.project.names
        if first.startswith("new "):
            written: Written | None = first.removeprefix("new "), self.method.place
        elif first.endswith("("):
            written = names.result_of(self.owner, first[:-1])
        else:
            written = self.type_of(first) if first else None
        for link in links:
            owner = names.type(*written).target if written else None
            written = names.result_of(owner, link.removesuffix("(")) if owner else None
        return written

    def value_of_var(self, name: str) -> str:
        """What a local that is declared with `var` starts as, or else ""."""
        return next((value for each, value in re.findall(_VAR, self.method.code) if each == name), "")

    def callees(self, receiver: str, name: str) -> tuple[MethodFacts, ...]:
        """The overloads that a call may mean. None, unless they are known and in the repository."""
        names = self.project.names
        if receiver in ("", "this"):
            return names.methods(name, self.method.place).target or ()
        written = self.type_of_expression(receiver)
        owner = names.type(*written).target if written else None
        return names.methods_of(owner, name).target or () if owner else ()

    def is_own(self, member: FieldFacts | MethodFacts) -> bool:
        """Whether its class, or one around it, declares or inherits the member."""
        return any(self.project.hierarchy.is_subtype(around, member.owner) for around in self.owner.enclosing)

    def _is_type(self, name: str) -> bool:
        if name in self.locals or not name[0].isupper() or is_logger(name):
            return False
        if role_of(name) is Role.TYPE:
            return not any(field.name == name for around in self.owner.enclosing for field in around.fields)
        if self.field(name).origin != "unknown":
            return False
        as_type = self.project.names.type(name, self.method.place)  # such as `UUID`, which is written like a constant
        return as_type.certain and as_type.origin != "unknown"

    def _field_in(self, written: str) -> str:
        first, *rest = written.split(".")
        if first == "this":
            return rest[0] if rest[0] != "this" else ""
        if first in self.locals:
            return ""
        if self._is_type(first):
            return written if rest and role_of(rest[-1]) is not Role.TYPE and rest[-1] != "this" else ""
        is_package = any(part[0].isupper() for part in rest) and not self.field(first).target
        return "" if is_package else first
