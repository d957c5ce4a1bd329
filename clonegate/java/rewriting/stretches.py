"""The part of a method that a patch replaces: its whole body, or a run of its statements."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Literal, NamedTuple

from tree_sitter import Node

from clonegate.java.node_kinds import LOOPS, TRIES
from clonegate.java.rewriting import flow
from clonegate.java.rewriting.atoms import Atom, Kind, Local, literal_type
from clonegate.java.rewriting.code import Code, Statement
from clonegate.java.rewriting.files import ancestors_of, descendants_of
from clonegate.java.roles import CONTROL_WORDS
from clonegate.java.syntax import COMMENTS, parts_of, plain_text_of, text_of
from clonegate.records.patches import Declined

_KIND = "the code cannot be moved"
_CONTROL = "control flow leaves the block"
_DATA = "the block's variables cannot be passed"


class Outcome(NamedTuple):
    """What stands in place of a stretch: `return f();`, `T x = f();`, `x = f();`, `f();` or `if (f()) return;`."""

    form: Literal["return", "declare", "assign", "statement", "guard"]
    type: str
    result: Local | None = None


class Stretch:
    def __init__(self, code: Code, statements: Sequence[Statement]) -> None:
        self.code, self.file = code, code.file
        self.nodes = [statement.node for statement in statements]
        self.first, self.stop = statements[0].first, statements[-1].stop
        self._written = code.atoms[self.first : self.stop]
        self._last, self.last_start = statements[-1], self.nodes[-1].start_byte
        self.start, self.end = self.nodes[0].start_byte, self.nodes[-1].end_byte
        self.ends_method = statements[-1] == code.statement_lists[0][-1]
        self.starts_method = statements[0] == code.statement_lists[0][0]
        self.whole = self.starts_method and self.ends_method

    @cached_property
    def atoms(self) -> list[Atom]:
        """A last statement that only declares the result reads as `return`, which is what a helper makes of it."""
        if isinstance(self.outcome, Outcome) and self.outcome.form == "guard":
            return self._with_exits_as_true()
        if not self.ends_in_result:
            return self._written
        start, value = self._last.first - self.first, value_start(self.code, self._last) - self.first
        heading = Atom(Kind.TOKEN, "return", self._last.node.start_byte, self._written[value - 1].end, self._last.node)
        return [*self._written[:start], heading, *self._written[value:]]

    def _with_exits_as_true(self) -> list[Atom]:
        exits = flow.returns_in(self.nodes)
        kept = (
            atom
            for atom in self._written
            if not any(e.start_byte <= atom.start < atom.end <= e.end_byte for e in exits)
        )
        folded = (Atom(Kind.EXIT, "return true;", *node.byte_range, node) for node in exits)
        return sorted([*kept, *folded], key=lambda atom: (atom.start, atom.end))

    @property
    def exit(self) -> str | None:
        """The one statement by which it leaves its method, if that is always the same and needs no variable."""
        exits = flow.returns_in(self.nodes)
        is_plain = all(
            literal_type(value) or value.type == "null_literal" for node in exits for value in parts_of(node)
        )
        texts = {self.file.written(*node.byte_range) for node in exits}
        return texts.pop() if is_plain and len(texts) == 1 else None

    def read_as(self, atoms: list[Atom]) -> "Stretch":
        other = copy(self)
        other.atoms = atoms
        return other

    @cached_property
    def ends_in_result(self) -> bool:
        result = self.outcome.result if isinstance(self.outcome, Outcome) else None
        if result is None or result.start < self._last.node.start_byte:
            return False
        return bool(value_start(self.code, self._last)) and sum(atom.local is result for atom in self._written) == 1

    @property
    def does_all_of_its_method(self) -> bool:
        """It is the whole body, or all but a last statement that returns its result."""
        result = self.outcome.result if isinstance(self.outcome, Outcome) else None
        rest = [atom.local or atom.text for atom in self.code.atoms[self.stop :]]
        return self.whole or (self.starts_method and rest == ["return", result, ";", "}"])

    @property
    def end_of_return(self) -> int | None:
        """Of the next statement, if that only returns the result."""
        result = self.outcome.result if isinstance(self.outcome, Outcome) else None
        following = self.code.atoms[self.stop : self.stop + 3]
        if [atom.local or atom.text for atom in following] != ["return", result, ";"] or result is None:
            return None
        is_next = following[0].node.parent == self.nodes[-1].next_sibling
        is_only_use = result.start < self.start or all(a.local is not result for a in self.code.atoms[self.stop + 3 :])
        return following[-1].end if is_next and is_only_use and not self._is_guarded() else None

    @cached_property
    def inputs(self) -> list[Local]:
        """The locals that it takes from its method, in the order of their declarations."""
        used = {atom.local for atom in self._written if atom.local and atom.local.start < self.start}
        return sorted(used, key=lambda local: local.start)

    @cached_property
    def assigned(self) -> set[Local]:
        return {atom.local for atom in self._written if atom.kind is Kind.LOCAL and atom.local and atom.assigned}

    @cached_property
    def comments(self) -> list[Node]:
        start, end = self.extent
        around = [self.nodes[0].parent or self.code.body]
        return [node for node in descendants_of(around) if node.type in COMMENTS and start <= node.start_byte < end]

    @cached_property
    def extent(self) -> tuple[int, int]:
        """With the comments that belong to it: all of a body's, and the one that ends a run's last line."""
        if self.whole:
            inside = self.code.body.children[1:-1]
            return inside[0].start_byte, inside[-1].end_byte
        after = self.nodes[-1].next_sibling
        trails = after and after.type in COMMENTS and not self.file.starts_line(after.start_byte)
        return self._start_with_comment(), after.end_byte if after and trails else self.end

    def _start_with_comment(self) -> int:
        """Where later steps have comments of their own, the one above the run speaks of its first step alone."""
        first = self.nodes[0]
        if any(self._is_comment_line(node.prev_sibling) for node in self.nodes[1:]):
            while (above := first.prev_sibling) and self._is_comment_line(above):
                if above.end_point[0] + 1 < first.start_point[0]:
                    break
                first = above
        return first.start_byte

    def _is_comment_line(self, node: Node | None) -> bool:
        return node is not None and node.type == "line_comment" and self.file.starts_line(node.start_byte)

    @property
    def title(self) -> str:
        """The words of its only comment: on the line above it, or at the top of its only statement's block."""
        above = self.nodes[0].prev_sibling
        if self.comments:
            first = self.comments[0]
            is_at_top = first.start_point[0] == self.nodes[0].start_point[0] + 1
            above = first if is_at_top and len(self.comments) == len(self.nodes) == 1 else None
        return text_of(above).strip("/ ") if self._is_comment_line(above) else ""

    @cached_property
    def handlers(self) -> list[flow.Handler]:
        return flow.handlers_around(self.nodes[0], self.code.node)

    @cached_property
    def outcome(self) -> Outcome | Declined:
        return_type = plain_text_of(self.code.node.child_by_field_name("type")) or "void"
        if opaque := next((atom for atom in self._written if atom.kind is Kind.OPAQUE), None):
            return Declined(_KIND, f"the code {opaque.text}")
        if self.code.node.child_by_field_name("dimensions") or "@" in return_type:
            return Declined(_KIND, "its return type is written in an unusual way")
        if refusal := self._refusal():
            return refusal
        completes = flow.completes(self.nodes[-1])
        if self.ends_method or (completes is False and return_type != "void"):
            if self._is_guarded() and self.assigned.intersection(self.inputs):
                return Declined(_DATA, "a `catch` or `finally` could see a variable that the block assigns")
            if return_type == "void" and completes is False and self.code.node.type != "method_declaration":
                return Declined(_CONTROL, "the block never ends normally")
            return Outcome("statement" if return_type == "void" else "return", return_type)
        if completes and self.exit and not self._is_guarded() and self._result() == Outcome("statement", "void"):
            return Outcome("guard", "boolean")
        if flow.returns_in(self.nodes) or not completes:
            return Declined(_CONTROL, "the block returns or throws before its method ends")
        return self._result()

    def _refusal(self) -> Declined | None:
        if any(around.type == "lambda_expression" for around in self._around):
            return Declined(_CONTROL, "the block is in a lambda, whose result and exceptions are inferred")
        if flow.jumps_out(self.nodes):
            return Declined(_CONTROL, "a `break`, `continue` or `yield` leaves the block")
        if self.code.node.type != "method_declaration" and flow.returns_in(self.nodes) and not self.ends_method:
            return Declined(_CONTROL, "the block returns from a constructor")
        if self.code.node.type == "compact_constructor_declaration" and self.assigned.intersection(
            self.code.parameters
        ):
            return Declined(_DATA, "the block assigns a component of its record")
        thrown = {
            text_of(node)[5:].strip(" ();") for node in descendants_of(self.nodes) if node.type == "throw_statement"
        }
        for local in self.inputs:
            if not local.type:
                return Declined(_DATA, f"the type of `{local.name}` is not written out")
            if local.constant or (local.origin == "caught" and local.name in thrown):
                return Declined(_DATA, f"the compiler would know less about `{local.name}` as a parameter")
            if not local.initialised and local in self.assigned:
                return Declined(_DATA, f"`{local.name}` may have no value before the block")
        return None

    def _result(self) -> Outcome | Declined:
        loops = [around for around in self._around if around.type in LOOPS]
        later = {atom.local for atom in self.code.atoms[self.stop :] if atom.local}
        declared = [local for local in later if self.start <= local.start < self.end]
        changed = [
            local
            for local in self.assigned.intersection(self.inputs)
            if local in later
            or any(local.start < (loop.child_by_field_name("body") or loop).start_byte for loop in loops)
        ]
        results = sorted(declared + changed, key=lambda local: local.start)
        if not results:
            return Outcome("statement", "void")
        if len(results) > 1:
            names = " and ".join(f"`{local.name}`" for local in results[:2])
            return Declined("the block has several results", f"the block sets both {names} for the code after it")
        [result] = results
        if changed and self._is_guarded():
            return Declined(_DATA, f"a `catch` or `finally` could see `{result.name}` half-way through the block")
        has_value = result.initialised or (not changed and self._is_read_next(result))
        if not result.type or result.constant or not has_value or result.origin == "pattern":
            return Declined(_DATA, f"`{result.name}` cannot be returned from a helper")
        return Outcome("assign" if changed else "declare", result.type.replace("...", "[]"), result)

    def _is_read_next(self, local: Local) -> bool:
        """For certain, and before anything assigns it: then the compiler has proved that the block gives it a value."""
        uses = [atom for atom in self.code.atoms[self.stop :] if atom.local is local]
        if any(atom.assigned for atom in uses) or self.nodes[0].parent is None or self.nodes[0].parent.type != "block":
            return False
        between = [atom.text for atom in self.code.atoms[self.stop :] if atom.start < uses[0].start]
        return CONTROL_WORDS.difference(("return", "try")).isdisjoint(
            between[2:] if between == ["if", "("] else between
        )

    @cached_property
    def _around(self) -> list[Node]:
        return list(ancestors_of(self.nodes[0], self.code.node))

    def _is_guarded(self) -> bool:
        return any(around.type in TRIES for around in self._around)


def whole_body(code: Code) -> Stretch | None:
    statements = code.statement_lists[0] if code.statement_lists else []
    return Stretch(code, statements) if statements else None


def value_start(code: Code, statement: Statement) -> int:
    """The atom at which the value of `return value;` or `T x = value;` starts. 0 for any other statement."""
    node = statement.node
    values = [each.child_by_field_name("value") for each in node.children_by_field_name("declarator")]
    if node.type == "return_statement":
        return statement.first + 1
    if len(values) != 1 or values[0] is None or values[0].type == "array_initializer":
        return 0
    return next(at for at in range(statement.first, statement.stop) if code.atoms[at].start >= values[0].start_byte)
