"""Finds every method, constructor and initializer of a file, in nested and anonymous classes too."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from clonegate.errors import ClonegateError
from clonegate.java.analysis import AnalysedMethod, analysed_code
from clonegate.java.authorship import Authorship
from clonegate.java.declarations import MEMBER_KINDS, Code, code_in, declarations_of
from clonegate.java.headers import anonymous_name, heading_of, name_and_parameters, supertypes_of
from clonegate.java.source import MAX_FILE_BYTES, FileState, decode, is_garbled, reason_to_skip
from clonegate.java.suppressions import Suppressions
from clonegate.java.syntax import forget_members, keep_member, parse, text_of
from clonegate.java.words import digest_of
from clonegate.records.methods import Method

# Code nested deeper than this is compared as part of what encloses it; each level stores its text again.
MAX_NESTING = 8


class ParsedFile(NamedTuple):
    state: FileState
    methods: list[Method]  # in source order
    analyses: list[AnalysedMethod]  # of each method
    generated: int = 0  # how many further methods are left out
    source: bytes = b""  # decoded, as UTF-8
    heading: str = ""  # the name of its first type and those of that type's supertypes, separated by spaces


class _Scope(NamedTuple):
    """What a declaration takes from those around it."""

    end_byte: int
    owner: str
    supertypes: str
    generated: bool
    nesting: int


class _Tree(NamedTuple):
    root: Node
    is_kept: bool  # for the analyses of its methods


class _Member(NamedTuple):
    declaration: Node
    scope: _Scope
    code: Code


def parse_file(path: str, content: bytes, encoding: str, tree_of: Callable[[bytes], _Tree] | None = None) -> ParsedFile:
    if len(content) > MAX_FILE_BYTES:
        return ParsedFile(FileState.TOO_LARGE, [], [])
    text = decode(content, encoding)
    if state := reason_to_skip(content, text):
        return ParsedFile(state, [], [])
    return parse_text(path, text, tree_of=tree_of)


def parse_batch(contents: Iterable[bytes], encoding: str, *, keep_trees: bool) -> list[ParsedFile]:
    """The methods get no path, since a blob has none. They are the same whether or not the trees are kept."""
    forget_members()
    return [parse_file("", content, encoding, _whole_if_sound if keep_trees else _outline) for content in contents]


def _whole_if_sound(source: bytes) -> _Tree:
    """An error inside a method may disturb the whole tree and leave the outline alone, so then that must decide."""
    root = parse(source)
    return _outline(source) if root.has_error else _Tree(root, is_kept=True)


def _outline(source: bytes) -> _Tree:
    from clonegate.java.outlines import outline_of  # a usual check needs none

    return _Tree(outline_of(source) or parse(source), is_kept=False)


def parse_named(path: str, content: bytes, encoding: str) -> ParsedFile:
    """Of a file that the user named, so that skipping it is an error."""
    parsed = parse_file(path, content, encoding)
    if not parsed.state.is_read:
        raise ClonegateError(f"{path} is skipped: {parsed.state.reason}", "Name another file, or set `encoding`")
    return parsed


def every_method(path: str, content: bytes, encoding: str) -> list[Method]:
    """Whatever can be made out in a file that is generated, broken, or in another form of Unicode."""
    from clonegate.java.mending import mended

    text = decode(content, encoding)
    if is_garbled(content, text):
        text = decode(content, json.detect_encoding(content))
    parsed = parse_text(path, text, with_generated=True)
    if parsed.state == FileState.PARSED:
        return parsed.methods
    return max(parsed.methods, parse_text(path, mended(text), with_generated=True).methods, key=len)


def parse_text(
    path: str, text: str, *, with_generated: bool = False, tree_of: Callable[[bytes], _Tree] | None = None
) -> ParsedFile:
    source = text.encode(errors="replace")
    root, is_kept = tree_of(source) if tree_of else (parse(source), True)
    suppressions, authorship = Suppressions(source, root), Authorship(source, root)
    methods, analyses, extents = [], [], []
    for member in sorted(_members(source, root, authorship), key=lambda member: member.code.first.start_byte):
        extents.append((member.code.first.start_byte, member.code.last.end_byte))
        if with_generated or not member.scope.generated:
            method, analysis = _method(path, source, member, suppressions, is_kept)
            if with_generated or not authorship.is_guarded(method):
                methods.append(method)
                analyses.append(analysis)
    if extents and not methods:
        return ParsedFile(FileState.GENERATED, [], [])
    state = _state_despite_errors(source, root, extents) if root.has_error else FileState.PARSED
    return ParsedFile(state, methods, analyses, len(extents) - len(methods), source, heading_of(source, root))


def _state_despite_errors(source: bytes, root: Node, extents: list[tuple[int, int]]) -> FileState:
    from clonegate.java.losses import has_lost_code  # a usual check needs none

    return FileState.PARTLY_PARSED if has_lost_code(source, root, extents) else FileState.PARSED


def _method(
    path: str, source: bytes, member: _Member, suppressions: Suppressions, is_kept: bool
) -> tuple[Method, AnalysedMethod]:
    declaration, scope, (kind, node, last) = member
    start, code_start, end = node.start_byte, _after_modifiers(node), last.end_byte
    code = source[code_start:end].decode(errors="replace")
    if is_kept and end == node.end_byte:
        keep_member(code, node, source, code_start)
    analysis = analysed_code(code)
    method = Method(
        path,
        scope.owner,
        *name_and_parameters(declaration),
        kind,
        scope.supertypes,
        node.start_point[0] + 1,
        last.end_point[0] + 1,
        start,
        end,
        source[start:code_start].decode(errors="replace"),
        code,
        len(analysis.tokens),
        digest_of(analysis.tokens),
        suppressions.markers_of(start, code_start, end),
    )
    return method, analysis


def parse_snippet(code: str, path: str = "") -> Method | None:
    """The method in a text that holds one and no class around it."""
    methods = parse_text(path, f"class Snippet {{{decode(code.encode(errors='replace'), 'utf-8')}\n}}").methods
    whole = [method for method in methods if method.kind != "initializer"]
    return max(whole, key=lambda method: method.token_count)._replace(owner="") if whole else None


def _members(source: bytes, root: Node, authorship: Authorship) -> Iterator[_Member]:
    scopes = [_Scope(len(source) + 1, "", "", False, 0)]
    named_bodies = set()
    for node in declarations_of(source, root):
        start, kind = node.start_byte, node.type
        while scopes[-1].end_byte <= start:
            scopes.pop()
        scope = scopes[-1]
        if scope.nesting >= MAX_NESTING:
            continue
        if (generated := authorship.is_generated(node, scope.generated)) != scope.generated:
            scope = scope._replace(generated=generated)
        yield from (_Member(node, scope, code) for code in code_in(node, source))
        if kind in MEMBER_KINDS:
            scopes.append(_Scope(node.end_byte, scope.owner, scope.supertypes, scope.generated, scope.nesting + 1))
        elif kind == "class_body":
            if start not in named_bodies:
                scopes.append(_inner(scope, node, *anonymous_name(node)))
        elif (body := node.child_by_field_name("body")) and (name := node.child_by_field_name("name")):
            named_bodies.add(body.start_byte)
            scopes.append(_inner(scope, node, text_of(name), supertypes_of(source, name, body)))


def _after_modifiers(node: Node) -> int:
    first = node.child(0)
    return (node.child(1) or first).start_byte if first and first.type == "modifiers" else node.start_byte


def _inner(scope: _Scope, node: Node, name: str, supertypes: str) -> _Scope:
    owner = f"{scope.owner}.{name}" if scope.owner else name
    return _Scope(node.end_byte, owner[-200:], supertypes, scope.generated, scope.nesting)
