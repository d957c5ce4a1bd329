"""All that is known of one method's code. Each part is worked out when it is first asked for, and once."""

from functools import cached_property, lru_cache
from itertools import accumulate, compress, count, repeat

from clonegate.java.logic import logic_of
from clonegate.java.roles import Role, kind_of, roles_in_context, shape_of
from clonegate.java.statements import Clause, clauses_in, statement_lists
from clonegate.java.steps import Logic
from clonegate.java.syntax import preorder
from clonegate.java.tokens import lex, offsets_in
from clonegate.records.methods import Method, Span

LONGEST_RETURN_TYPE = 16  # tokens
_ROLES = tuple(Role)
_VARIABLE, _CALL, _LOCAL = Role.VARIABLE, Role.CALL, Role.LOCAL  # looking up a member of an enum is slow


class AnalysedMethod:
    """It follows from the code alone, so all the copies of a method share one. Treat its lists as read-only."""

    def __init__(self, code: str, outer_locals: tuple[str, ...]) -> None:
        self.code, self._outer_locals = code, outer_locals
        self.tokens = lex(code)

    @cached_property
    def roles(self) -> list[Role]:
        """From the tokens alone, so a local is still a VARIABLE."""
        return list(map(_ROLES.__getitem__, roles_in_context(bytes(map(kind_of, self.tokens)))))

    @cached_property
    def scoped_roles(self) -> list[Role]:
        """With locals told from fields, which takes a parse."""
        roles, tokens = self.roles.copy(), self.tokens
        for at in compress(count(), map(self.logic.locals.__contains__, tokens)):
            if roles[at] is _VARIABLE and tokens[at - 1] != ".":
                roles[at] = _LOCAL
        return roles

    @cached_property
    def significant(self) -> list[int]:
        """The positions of all tokens but `final`, which is a matter of taste."""
        if "final" not in self.tokens:
            return list(range(len(self.tokens)))
        return [at for at, token in enumerate(self.tokens) if token != "final"]

    @cached_property
    def offsets(self) -> list[int]:
        """Where in `code` each token starts."""
        return offsets_in(self.code, self.tokens)

    @cached_property
    def lines(self) -> list[int]:
        """Each token's line, counting that of the signature as 0."""
        return list(accumulate(map(self.code.count, repeat("\n"), [0, *self.offsets], self.offsets)))

    @cached_property
    def shape(self) -> str:
        return shape_of(self.tokens)

    @cached_property
    def body(self) -> Span:
        """All that follows the first brace, or all of a lambda that has none."""
        return Span(self.tokens.index("{") + 1 if "{" in self.tokens else 0, len(self.tokens))

    @cached_property
    def logic(self) -> Logic:
        return logic_of(self.code, self._outer_locals)

    @cached_property
    def statements(self) -> list[list[Span]]:
        """Each list of sibling statements. The body's comes first."""
        return statement_lists(self.code, self.offsets)

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_in(self.tokens, self.roles, self.body.start)

    @property
    def return_type(self) -> str:
        """As written, with any type parameters."""
        header = self.tokens[:LONGEST_RETURN_TYPE]
        return "".join(header[: header.index("(") - 1] if "(" in header else header)

    def node_types(self) -> list[str]:
        return [node.type for node in preorder(self.code)]

    def is_return(self, statement: Span) -> bool:
        return self.tokens[statement.start] == "return"

    def is_referenced(self, at: int) -> bool:
        """Whether the token is the name in a method reference."""
        return self.tokens[at - 1] == "::"

    def invoked_in(self, span: Span) -> set[str]:
        """The names of the methods and constructors that the span calls."""
        return {self.tokens[at] for at in self._invocations if span.start <= at < span.end}

    @cached_property
    def _invocations(self) -> list[int]:
        tokens, roles = self.tokens, self.roles
        names = compress(range(len(tokens) - 1), roles)  # syntax is 0
        return [at for at in names if tokens[at + 1] == "(" or roles[at] is _CALL]

    def characters_of(self, span: Span) -> tuple[int, int]:
        """Where in `code` the span starts and ends."""
        return self.offsets[span.start], self.offsets[span.end - 1] + len(self.tokens[span.end - 1])


def analysed(method: Method) -> AnalysedMethod:
    return analysed_code(method.code, tuple(method.parameters.split(",")) if method.kind == "block" else ())


def analysed_code(code: str, outer_locals: tuple[str, ...] = ()) -> AnalysedMethod:
    """`outer_locals` are those that a block takes from its method."""
    return _shared_analysis(code, outer_locals)


_shared_analysis = lru_cache(maxsize=4096)(AnalysedMethod)
