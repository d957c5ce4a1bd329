"""What one file declares. Names and types stand as they are written: `project` resolves them.

Offsets are those of `Method.start_byte`: bytes of the decoded text, as UTF-8. Facts compare by identity.
They are read-only, though not frozen: that makes a class slow to define and to fill.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

Visibility = Literal["private", "package", "protected", "public"]
VISIBILITIES: tuple[Visibility, ...] = ("private", "package", "protected", "public")
TypeKind = Literal["class", "interface", "enum", "record", "annotation"]
Place = tuple[str, int]  # a path and an offset


class Import(NamedTuple):
    name: str  # without the `.*` of a wildcard
    static: bool
    wildcard: bool
    start_byte: int
    end_byte: int


class Parameter(NamedTuple):
    name: str
    type: str  # with its type arguments, and `...` if it has them


@dataclass(eq=False, repr=False)
class Declaration:
    """A type or a member."""

    path: str
    name: str
    modifiers: frozenset[str]  # with those that the language implies, such as `public` in an interface
    annotations: tuple[str, ...]  # simple names, without `@`
    deprecated: bool  # by annotation or Javadoc, here or on a type around it
    start_byte: int  # of the first annotation or modifier
    end_byte: int
    line: int

    @property
    def visibility(self) -> Visibility:
        return next((level for level in VISIBILITIES if level in self.modifiers), "package")

    @property
    def static(self) -> bool:
        return "static" in self.modifiers

    @property
    def place(self) -> Place:
        return self.path, self.start_byte

    @property
    def inside(self) -> Place:
        """Its last byte, where all that it declares is in scope."""
        return self.path, self.end_byte - 1

    def holds(self, place: Place) -> bool:
        return place[0] == self.path and self.start_byte <= place[1] < self.end_byte

    def __repr__(self) -> str:
        return f"<{self.name} at {self.path}:{self.line}>"


@dataclass(eq=False, repr=False)
class TypeFacts(Declaration):
    """An anonymous class has the name "", and what it extends or implements as its `superclass`."""

    kind: TypeKind
    package: str
    outer: "TypeFacts | None"
    local: bool  # anonymous, or declared among statements
    in_static_context: bool  # it has no instance of `outer` at hand
    type_parameters: tuple[str, ...]
    superclass: str | None
    interfaces: tuple[str, ...]
    fields: "list[FieldFacts]" = field(default_factory=list)  # with enum constants and record components
    methods: "list[MethodFacts]" = field(default_factory=list)  # with constructors
    types: "list[TypeFacts]" = field(default_factory=list)  # member types

    @property
    def enclosing(self) -> "list[TypeFacts]":
        """This type and those around it, innermost first."""
        chain = [self]
        while outer := chain[-1].outer:
            chain.append(outer)
        return chain

    @property
    def nested_name(self) -> str:
        """Such as `Outer.Inner`."""
        return ".".join(around.name for around in reversed(self.enclosing))

    @property
    def qualified_name(self) -> str:
        return f"{self.package}.{self.nested_name}" if self.package else self.nested_name


@dataclass(eq=False, repr=False)
class FieldFacts(Declaration):
    """Or an enum constant, or a component of a record."""

    owner: TypeFacts
    type: str
    initializer: str | None

    @property
    def constant(self) -> bool:
        return self.static and "final" in self.modifiers


@dataclass(eq=False, repr=False)
class MethodFacts(Declaration):
    """Or a constructor."""

    owner: TypeFacts
    constructor: bool
    type_parameters: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    return_type: str  # "" for a constructor
    throws: tuple[str, ...]
    has_body: bool

    def takes(self, arguments: int) -> bool:
        if self.parameters and self.parameters[-1].type.endswith("..."):
            return arguments >= len(self.parameters) - 1
        return arguments == len(self.parameters)


Member = FieldFacts | MethodFacts


@dataclass(eq=False, repr=False)
class FileFacts:
    """All of one file."""

    path: str
    source: bytes  # the decoded text as UTF-8
    package: str
    imports: tuple[Import, ...]
    types: tuple[TypeFacts, ...]  # nested, local and anonymous ones too, in source order
    has_errors: bool

    @cached_property
    def imported(self) -> dict[str, str]:
        """The full names of its single imports, by their last parts."""
        return {each.name.rpartition(".")[2]: each.name for each in reversed(self.imports) if not each.wildcard}

    def type_at(self, offset: int) -> TypeFacts | None:
        """The innermost type around an offset."""
        return next((found for found in reversed(self.types) if found.start_byte <= offset < found.end_byte), None)

    def method_at(self, offset: int) -> MethodFacts | None:
        """The method or constructor of the innermost type that holds an offset."""
        around = self.type_at(offset)
        return next((m for m in around.methods if m.start_byte <= offset < m.end_byte), None) if around else None

    def text_of(self, declaration: Declaration) -> str:
        return self.source[declaration.start_byte : declaration.end_byte].decode(errors="replace")
