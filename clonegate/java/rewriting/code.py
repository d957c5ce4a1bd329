"""One method as atoms, with every local bound to its declaration."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import dedent
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.node_kinds import LOOPS, STATEMENT_LISTS, TYPE_DECLARATIONS
from clonegate.java.rewriting.atoms import Atom, Kind, Local, literal_type, looks_like_type, segments_of
from clonegate.java.rewriting.files import JavaFile
from clonegate.java.rewriting.locals import DECLARING, declared_local, may_be_constant
from clonegate.java.syntax import COMMENTS, parts_of, text_of
from clonegate.java.tokens import lex

_SCOPES = frozenset(
    """block constructor_body switch_block for_statement catch_clause lambda_expression method_declaration
    switch_rule enhanced_for_statement""".split()
)
_BRANCHING = ("if_statement", *LOOPS)
_LABELLED = ("labeled_statement", "break_statement", "continue_statement")
_SPECIAL_PARENTS = frozenset((*STATEMENT_LISTS, *_BRANCHING, *_LABELLED, *DECLARING, "method_declaration"))
_MAYBE_LITERAL = frozenset(
    """unary_expression binary_expression decimal_integer_literal hex_integer_literal octal_integer_literal
    binary_integer_literal decimal_floating_point_literal hex_floating_point_literal string_literal character_literal
    true false""".split()
)
_TEXT_BLOCK = re.compile(r'"""[ \t]*\n(.*)', re.DOTALL)


class Statement(NamedTuple):
    node: Node
    first: int  # its atoms
    stop: int


class Code:
    """Of a method, or of any expression or block. Raises RecursionError for code that is nested too deeply."""

    def __init__(self, file: JavaFile, node: Node) -> None:
        self.file, self.node = file, node
        self.body = (node.child_by_field_name("body") if node.type.endswith("_declaration") else None) or node
        self.atoms: list[Atom] = []
        self.statement_lists: list[list[Statement]] = []  # the body's own comes first
        self._scopes: list[dict[str, Local]] = [{}]
        self._local_types: set[str] = set()
        self._enclosed = False
        heading = node.parent.parent if node.type == "compact_constructor_declaration" and node.parent else node
        if self.body != node and heading and (listed := heading.child_by_field_name("parameters")):
            self._visit(listed)
        self.parameters = list(self._scopes[0].values())
        self.atoms.clear()
        self._visit(self.body)
        self.locals_at = {atom.start: atom.local for atom in self.atoms if atom.local}

    def _visit(self, node: Node) -> None:
        kind = node.type
        if not node.is_named:  # half of all nodes
            if kind != "final" or may_be_constant(node):
                self.atoms.append(Atom(Kind.TOKEN, kind, *node.byte_range, node, None, None, self._enclosed))
        elif visit := _VISITORS.get(kind):
            visit(self, node)
        elif kind in _MAYBE_LITERAL and literal_type(node):
            self._add(Kind.LITERAL, node, self._literal(node))
        elif kind in TYPE_DECLARATIONS:
            self._local_types.add(text_of(node.child_by_field_name("name")))
            self._visit_opaque(node, "declares a local class")
        elif kind in _SCOPES:
            self._scopes.append({})
            self._visit_children(node)
            self._scopes.pop()
        elif node.child_count:
            self._visit_children(node)
        elif kind not in COMMENTS:
            self._add(Kind.TOKEN, node)

    def _visit_children(self, node: Node) -> None:
        kind, statements = node.type, list[Statement]()
        if kind not in _SPECIAL_PARENTS:
            for child in node.children:
                self._visit(child)
            return
        if kind in STATEMENT_LISTS and not self._enclosed:
            self.statement_lists.append(statements)
        for index, child in enumerate(node.children):
            first = len(self.atoms)
            if kind in _BRANCHING and node.field_name_for_child(index) in ("body", "consequence", "alternative"):
                self._visit_braced(child)
            elif child.type == "identifier" and (local := declared_local(child, node, self.node)):
                self._declare(local, child)
            elif child.type == "identifier" and (kind in _LABELLED or kind == "method_declaration"):
                self._add(Kind.TOKEN, child)
            else:
                self._visit(child)
            if child.is_named and child.type not in (*COMMENTS, "switch_label"):
                statements.append(Statement(child, first, len(self.atoms)))

    def _visit_braced(self, node: Node) -> None:
        """A branch reads the same with and without braces."""
        if node.type == "block":
            return self._visit(node)
        self.atoms.append(Atom(Kind.TOKEN, "{", node.start_byte, node.start_byte, node))
        with self._scope():
            self._visit(node)
        return self.atoms.append(Atom(Kind.TOKEN, "}", node.end_byte, node.end_byte, node))

    def _visit_opaque(self, node: Node, what: str) -> None:
        """The locals that it names still count as used."""
        self._add(Kind.OPAQUE, node, what)
        for local in filter(None, map(self._local, lex(text_of(node)))):
            self.atoms.append(Atom(Kind.OPAQUE, what, node.start_byte, node.end_byte, node, local))

    def _visit_explicit_constructor_invocation(self, node: Node) -> None:
        self._visit_opaque(node, "calls another constructor")

    def _visit_parenthesized_expression(self, node: Node) -> None:
        """Around a whole value, they change nothing."""
        is_needless = node.parent is not None and node.parent.type in ("variable_declarator", "argument_list")
        is_assigned = node.prev_sibling is not None and node.prev_sibling.type in ("=", "return")
        if is_needless or is_assigned:
            self._visit(parts_of(node)[0])
        else:
            self._visit_children(node)

    def _visit_record_pattern(self, node: Node) -> None:
        self._add(Kind.TYPE, parts_of(node)[0])
        self._visit(parts_of(node)[-1])

    def _visit_annotation(self, node: Node) -> None:
        name = text_of(node.child_by_field_name("name"))
        if name in ("SuppressWarnings", "Override"):
            self._add(Kind.TOKEN, node, "".join(lex(text_of(node))))
        elif name in ("Nullable", "NonNull", "Nonnull", "NotNull") and node.type == "marker_annotation":
            self._add(Kind.TOKEN, node.children[0])
            self._add(Kind.TYPE, node.children[-1])
        else:
            self._add(Kind.OPAQUE, node, "holds an annotation")

    _visit_marker_annotation = _visit_annotation

    def _visit_try_with_resources_statement(self, node: Node) -> None:
        handlers = [child for child in node.children if child.type in ("catch_clause", "finally_clause")]
        with self._scope():
            for child in node.children:
                if child not in handlers:
                    self._visit(child)
        for handler in handlers:
            self._visit(handler)

    def _visit_class_body(self, node: Node) -> None:
        members = parts_of(node)
        if any(member.type != "method_declaration" for member in members):
            return self._visit_opaque(node, "holds an anonymous class with fields or an initializer")
        enclosed, self._enclosed = self._enclosed, True
        self._visit_children(node)
        self._enclosed = enclosed
        return None

    def _visit_switch_label(self, node: Node) -> None:
        for child in node.children:
            if child.type == "identifier" and not self._local(text_of(child)):
                self._add(Kind.LABEL, child)
            else:
                self._visit(child)

    def _visit_type_identifier(self, node: Node) -> None:
        name = "".join(lex(text_of(node)))
        created = node.parent.parent if node.parent and node.parent.type == "generic_type" else node.parent
        if name in ("var", "val"):
            self._add(Kind.TOKEN if name == "var" else Kind.TYPE, node)
        elif self._local(name) or name.partition(".")[0] in self._local_types or "<" in name or "@" in name:
            self._visit_opaque(node, f"names `{name}` in a way that is not understood")
        elif created and created.type == "object_creation_expression":
            inner = created.children[0].type != "new"
            arguments = len(parts_of(created.child_by_field_name("arguments") or node))
            self._add(Kind.OPAQUE if inner else Kind.NEW, node, "uses `.new`" if inner else name, arguments)
        else:
            self._add(Kind.TYPE, node, name)

    _visit_scoped_type_identifier = _visit_type_identifier

    def _visit_identifier(self, node: Node) -> None:
        name = text_of(node)
        if name in self._local_types:
            self._add(Kind.OPAQUE, node, "names a local class")
        else:
            local = self._local(name, node.start_byte)
            self._add(Kind.LOCAL if local else Kind.NAME, node, local=local)

    def _visit_this(self, node: Node) -> None:
        self._add(Kind.TOKEN if self._enclosed else Kind.THIS, node)

    _visit_super = _visit_this

    def _visit_field_access(self, node: Node) -> None:
        segments = self._free_segments(node)
        if segments[:1] == ["this"]:
            is_one_name = len(segments) == 2 and not self._enclosed
        else:
            is_one_name = any(map(looks_like_type, segments[-2:]))
        if is_one_name:
            self._add(Kind.NAME, node, ".".join(segments))
        elif node.children[-1].type == "this":
            self._add(Kind.THIS, node)
        else:
            self._visit_selection(node, node.child_by_field_name("field"))

    def _visit_method_invocation(self, node: Node) -> None:
        receiver, name, listed = map(node.child_by_field_name, ("object", "name", "arguments"))
        assert name and listed
        arguments = len(parts_of(listed))
        if receiver is None:
            self._add(Kind.CALL, name, arguments=arguments)
        elif node.child_count == 4 and (qualifier := self._qualifier(receiver)):
            self._add_call(f"{qualifier}.{text_of(name)}", receiver, name, arguments)
        else:
            return self._visit_selection(node, name, arguments)
        return self._visit(listed)

    def _visit_method_reference(self, node: Node) -> None:
        receiver, name = node.children[0], node.children[-1]
        if name.type == "new" and (segments := segments_of(receiver)) and segments[0] not in self._local_types:
            self._add(Kind.NEW, receiver, ".".join(segments))
            self._add(Kind.TOKEN, name, "::new")
        elif node.child_count == 3 and (qualifier := self._qualifier(receiver)):
            self._add_call(f"{qualifier}::{text_of(name)}", receiver, name, None)
        else:
            self._visit_selection(node, name if name.type == "identifier" else None)

    def _visit_selection(self, node: Node, name: Node | None, arguments: int | None = None) -> None:
        for child in node.children:
            if child == name:
                self._add(Kind.MEMBER, child, arguments=arguments)
            else:
                self._visit(child)

    def _qualifier(self, receiver: Node) -> str:
        segments = self._free_segments(receiver)
        named = segments == ["this"] or (segments and segments[0] != "this" and looks_like_type(segments[-1]))
        return ".".join(segments) if named and not (self._enclosed and segments == ["this"]) else ""

    def _free_segments(self, node: Node) -> list[str]:
        segments = segments_of(node)
        return [] if segments and (self._local(segments[0]) or segments[0] in self._local_types) else segments

    def _literal(self, node: Node) -> str:
        """A text block does not depend on how far it is indented."""
        text = self.file.written(*node.byte_range)
        if node.type == "string_literal":
            return f'"""\n{dedent(found[1])}' if (found := _TEXT_BLOCK.match(text)) else text
        return "".join(lex(text)) if node.child_count else text

    def _add(
        self, kind: Kind, node: Node, text: str = "", arguments: int | None = None, local: Local | None = None
    ) -> None:
        self.atoms.append(Atom(kind, text or text_of(node), *node.byte_range, node, local, arguments, self._enclosed))

    def _add_call(self, text: str, receiver: Node, name: Node, arguments: int | None) -> None:
        self.atoms.append(
            Atom(Kind.CALL, text, receiver.start_byte, name.end_byte, name, None, arguments, self._enclosed)
        )

    def _declare(self, local: Local, name: Node) -> None:
        self._scopes[-1][local.name] = local
        self._add(Kind.LOCAL, name, local=local)

    def _local(self, name: str, offset: int | None = None) -> Local | None:
        for scope in reversed(self._scopes):
            if (local := scope.get(name)) and (offset is None or offset >= local.scope_start):
                return local
        return None

    @contextmanager
    def _scope(self) -> Iterator[None]:
        self._scopes.append({})
        yield
        self._scopes.pop()


_VISITORS = {
    name.removeprefix("_visit_"): method
    for name, method in vars(Code).items()
    if name.startswith("_visit_")
    and name not in ("_visit_children", "_visit_braced", "_visit_opaque", "_visit_selection")
}
