"""Runs of a method's statements, cut out as methods of their own so that they can be compared like any other."""

from bisect import bisect_left, bisect_right

from clonegate.java.analysis import analysed
from clonegate.java.words import digest_of
from clonegate.records.clones import Block
from clonegate.records.methods import Lines, Method, Span


def cut_block(method: Method, span: Span) -> Method:
    analysis = analysed(method)
    tokens, (start, end) = analysis.tokens[span.start : span.end], analysis.characters_of(span)
    start_line, end_line = lines_of(method, span)
    return method._replace(
        kind="block",
        parameters=",".join(sorted(analysis.logic.locals.intersection(tokens))),
        start_line=start_line,
        end_line=end_line,
        modifiers="",
        code=f"{{{method.code[start:end]}}}",
        token_count=len(tokens),
        digest=digest_of(tokens),
    )


def sides_of(block: Block, pair: tuple[Method, Method]) -> tuple[Method, Method]:
    return cut_block(pair[0], block.span), cut_block(pair[1], block.match_span)


def block_at(method: Method, lines: Lines) -> Method:
    return cut_block(method, span_at(method, lines))


def span_at(method: Method, lines: Lines) -> Span:
    """The method's tokens on these lines of its file."""
    token_lines, first = analysed(method).lines, method.code_line
    return Span(bisect_left(token_lines, lines.start - first), bisect_right(token_lines, lines.end - first))


def lines_of(method: Method, span: Span) -> Lines:
    return Lines(*(method.code_line + method.code.count("\n", 0, at) for at in analysed(method).characters_of(span)))


def body_span(method: Method) -> Span | None:
    """All the statements of its body, if it has any."""
    body = next(iter(analysed(method).statements), [])
    return Span(body[0].start, body[-1].end) if body else None


def own_span(method: Method) -> Span:
    """All its tokens, less the braces that were put around a block."""
    margin = method.kind == "block"
    return Span(margin, len(analysed(method).tokens) - margin)
