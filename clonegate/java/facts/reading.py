"""Reads the facts of one file from its syntax tree."""

import re
from typing import NamedTuple, TypedDict

from tree_sitter import Node

from clonegate.java.declarations import declarations_of
from clonegate.java.facts.declared import (
    FieldFacts,
    FileFacts,
    Import,
    MethodFacts,
    Parameter,
    TypeFacts,
    TypeKind,
)
from clonegate.java.node_kinds import ANNOTATIONS, FIELDS, METHODS
from clonegate.java.syntax import COMMENTS, parse, parts_of, plain_text_of, text_of

_KINDS: dict[str, TypeKind] = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "annotation_type_declaration": "annotation",
}
_DEPRECATED_TAG = re.compile(rb"^[\s/*]*@deprecated\b", re.MULTILINE)
_IMPORT_LINE = re.compile(r"import\s[\w$\s.*]++;")
_CONSTANT = frozenset(("public", "static", "final"))
_DEEPEST_NESTING = 32


class _Heading(TypedDict):
    path: str
    modifiers: frozenset[str]
    annotations: tuple[str, ...]
    deprecated: bool
    start_byte: int
    end_byte: int
    line: int


class _Scope(NamedTuple):
    end_byte: int
    type: TypeFacts | None
    has_tags: bool  # the file says `@deprecated` somewhere; finding the comment above a member is slow
    in_code: bool = False
    static: bool = False
    deprecated: bool = False


def read_facts(path: str, text: str) -> FileFacts:
    source = text.encode(errors="replace")
    root = parse(source)
    package = next((_dotted_name(node) for node in root.named_children if node.type == "package_declaration"), "")
    types: list[TypeFacts] = []
    scopes = [_Scope(len(source) + 1, None, b"@deprecated" in source)]
    for node in declarations_of(source, root):
        while scopes[-1].end_byte <= node.start_byte:
            scopes.pop()
        scope = scopes[-1]
        if len(scopes) > _DEEPEST_NESTING:
            continue
        if node.type in _KINDS or _is_anonymous_body(node):
            types.append(_type(path, package, node, scope))
            scopes.append(_Scope(node.end_byte, types[-1], scope.has_tags, deprecated=types[-1].deprecated))
        elif node.type != "class_body" and scope.type:
            scopes.append(_add_member(node, scope.type, scope))
    return FileFacts(path, source, package, _imports(root), tuple(types), root.has_error)


def read_imports(text: str) -> tuple[Import, ...]:
    end = max((found.end() for found in _IMPORT_LINE.finditer(text)), default=0)
    return _imports(parse(text[:end].encode(errors="replace")))


def _imports(root: Node) -> tuple[Import, ...]:
    return tuple(_import(node) for node in root.named_children if node.type == "import_declaration")


def _dotted_name(declaration: Node) -> str:
    names = (part for part in declaration.named_children if part.type in ("identifier", "scoped_identifier"))
    return "".join(text_of(next(names, None)).split())


def _import(node: Node) -> Import:
    kinds = {child.type for child in node.children}
    return Import(_dotted_name(node), "static" in kinds, "asterisk" in kinds, node.start_byte, node.end_byte)


def _is_anonymous_body(node: Node) -> bool:
    return node.type == "class_body" and node.parent is not None and node.parent.type not in _KINDS


def _heading(path: str, node: Node, scope: _Scope, implied: frozenset[str] = frozenset()) -> _Heading:
    written = [part for child in node.children[:1] if child.type == "modifiers" for part in child.children]
    names = (text_of(part.child_by_field_name("name")) for part in written if part.type in ANNOTATIONS)
    annotations = tuple(name.rpartition(".")[2] for name in names)
    modifiers = frozenset(part.type for part in written if not part.is_named)
    return _Heading(
        path=path,
        modifiers=modifiers | (implied - {"public"} if "private" in modifiers else implied),
        annotations=annotations,
        deprecated=scope.deprecated or "Deprecated" in annotations or (scope.has_tags and _javadoc_deprecates(node)),
        start_byte=node.start_byte,
        end_byte=node.end_byte,
        line=node.start_point[0] + 1,
    )


def _javadoc_deprecates(node: Node) -> bool:
    comment = node.prev_sibling
    while comment and comment.type in COMMENTS:
        if (text := comment.text or b"").startswith(b"/**"):
            return b"@deprecated" in text and bool(_DEPRECATED_TAG.search(text))
        comment = comment.prev_sibling
    return False


def _is_interface(owner: TypeFacts | None) -> bool:
    return owner is not None and owner.kind in ("interface", "annotation")


def _type(path: str, package: str, node: Node, scope: _Scope) -> TypeFacts:
    kind = _KINDS.get(node.type, "class")
    implied = {"static"} if scope.type and kind != "class" else set()
    if _is_interface(scope.type) and not scope.in_code:
        implied = {"public", "static"}
    heading = _heading(path, node, scope, frozenset(implied))
    facts = TypeFacts(
        name=text_of(node.child_by_field_name("name")),
        kind=kind,
        package=package,
        outer=scope.type,
        local=scope.in_code,
        in_static_context=scope.type is None or scope.static or "static" in heading["modifiers"],
        type_parameters=_type_parameters(node),
        superclass=_superclass(node, scope),
        interfaces=tuple(
            plain_text_of(name)
            for clause in _children(node, "super_interfaces", "extends_interfaces")
            for listed in parts_of(clause)
            for name in parts_of(listed)
        ),
        **heading,
    )
    if scope.type and not scope.in_code:
        scope.type.types.append(facts)
    if kind == "record":
        _add_components(node, facts, heading)
    return facts


def _superclass(node: Node, scope: _Scope) -> str | None:
    if node.type != "class_body":
        return next(
            (plain_text_of(name) for clause in _children(node, "superclass") for name in parts_of(clause)), None
        )
    created = node.parent.child_by_field_name("type") if node.parent else None
    if created is None and scope.type:  # the body of an enum constant
        return scope.type.name
    return plain_text_of(created)


def _add_components(node: Node, record: TypeFacts, heading: _Heading) -> None:
    component = heading.copy()
    component.update({"modifiers": frozenset(("private", "final")), "annotations": ()})
    for name, written in _parameters(node):
        record.fields.append(FieldFacts(name=name, owner=record, type=written, initializer=None, **component))


def _add_member(node: Node, owner: TypeFacts, scope: _Scope) -> _Scope:
    """Gives the scope of the code in the member."""
    constant = node.type == "enum_constant" or (node.type in FIELDS and _is_interface(owner))
    heading = _heading(owner.path, node, scope, _CONSTANT if constant else _implied_for_method(node, owner))
    if node.type in METHODS:
        owner.methods.append(_method(node, owner, heading))
    elif node.type == "enum_constant":
        name = text_of(node.child_by_field_name("name"))
        owner.fields.append(FieldFacts(name=name, owner=owner, type=owner.name, initializer=None, **heading))
    for declarator in node.children_by_field_name("declarator"):
        name, written = _declared(declarator, plain_text_of(node.child_by_field_name("type")))
        value = text_of(declarator.child_by_field_name("value")) or None
        owner.fields.append(FieldFacts(name=name, owner=owner, type=written, initializer=value, **heading))
    static = node.type == "static_initializer" or "static" in heading["modifiers"]
    return _Scope(node.end_byte, owner, scope.has_tags, True, static, heading["deprecated"])


def _implied_for_method(node: Node, owner: TypeFacts) -> frozenset[str]:
    if _is_interface(owner):
        return frozenset(["public"] if node.child_by_field_name("body") else ["public", "abstract"])
    return frozenset(["private"] if owner.kind == "enum" and node.type == "constructor_declaration" else [])


def _method(node: Node, owner: TypeFacts, heading: _Heading) -> MethodFacts:
    return MethodFacts(
        name=text_of(node.child_by_field_name("name")),
        owner=owner,
        constructor=node.type != "method_declaration",
        type_parameters=_type_parameters(node),
        parameters=_parameters(node),
        return_type=plain_text_of(node.child_by_field_name("type")),
        throws=tuple(plain_text_of(name) for clause in _children(node, "throws") for name in parts_of(clause)),
        has_body=node.child_by_field_name("body") is not None,
        **heading,
    )


def _parameters(node: Node) -> tuple[Parameter, ...]:
    parameters = []
    for listed in _children(node, "formal_parameters"):
        for parameter in parts_of(listed):
            if parameter.type == "formal_parameter":
                parameters.append(_declared(parameter, plain_text_of(parameter.child_by_field_name("type"))))
            elif parameter.type == "spread_parameter":
                parts = [part for part in parts_of(parameter) if part.type != "modifiers"]
                parameters.append(_declared(parts[-1], plain_text_of(parts[0]) + "..."))
    return tuple(parameters)


def _declared(declarator: Node, written_type: str) -> Parameter:
    dimensions = "[]" * text_of(declarator.child_by_field_name("dimensions")).count("[")
    return Parameter(text_of(declarator.child_by_field_name("name")), written_type + dimensions)


def _type_parameters(node: Node) -> tuple[str, ...]:
    declared = (parameter for listed in _children(node, "type_parameters") for parameter in parts_of(listed))
    return tuple(text_of(name) for parameter in declared for name in _children(parameter, "type_identifier"))


def _children(node: Node, *kinds: str) -> list[Node]:
    return [child for child in node.named_children if child.type in kinds]
