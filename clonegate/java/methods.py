"""Finds every method, constructor and initializer of a file, in nested and anonymous classes too."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from clonegate.errors import ClonegateError
from clonegate.java.analysis import AnalysedMethod, analysed_code
from clonegate.java.authorship import Authorship
from clonegate.java.declarations import MEMBER_KINDS, Code, code_in, declarations_of
from clonegate.java.losses import has_lost_code
from clonegate.java.mending import mended
from clonegate.java.source import MAX_FILE_BYTES, FileState, decode, is_garbled, reason_to_skip
from clonegate.java.suppressions import Suppressions
from clonegate.java.syntax import forget_members, keep_member, parse, text_of
from clonegate.java.tokens import COMMENT_OR_LITERAL
from clonegate.java.words import digest_of
from clonegate.records.methods import Method

# Code nested deeper than this is compared as part of what encloses it; each level stores its text again.
MAX_NESTING = 8

_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_ANNOTATION = re.compile(r"@[\w.]+\s*(?:\((?:[^()]|\([^()]*\))*\))?")
_PARAMETER = re.compile(r"([\w$]+)\s*((?:\[\s*\]\s*|\.\.\.\s*)*)(?<![\w$])[\w$]+\s*((?:\[\s*\]\s*)*)(?:,|\)$)")
_SUPERTYPE = re.compile(r"\b[A-Z][\w$]*")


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


class _Member(NamedTuple):
    declaration: Node
    scope: _Scope
    code: Code


def parse_file(path: str, content: bytes, encoding: str) -> ParsedFile:
    if len(content) > MAX_FILE_BYTES:
        return ParsedFile(FileState.TOO_LARGE, [], [])
    text = decode(content, encoding)
    if state := reason_to_skip(content, text):
        return ParsedFile(state, [], [])
    return parse_text(path, text)


def parse_batch(contents: Iterable[bytes], encoding: str, *, keep_trees: bool) -> Iterator[ParsedFile]:
    """The methods get no path, since a blob has none. A tree that is dropped at once leaves its memory to the next."""
    for number, content in enumerate(contents):
        if not (number and keep_trees):
            forget_members()
        yield parse_file("", content, encoding)


def read_file(file: Path, path: str, encoding: str) -> ParsedFile:
    """Of a file that the user named, so that skipping it is an error. Methods are given `path`."""
    try:
        with file.open("rb") as opened:
            content = opened.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ClonegateError(f"cannot read {path}: {error.strerror}", "Check the path") from None
    parsed = parse_file(path, content, encoding)
    if parsed.state not in (FileState.PARSED, FileState.PARTLY_PARSED):
        raise ClonegateError(f"{path} is skipped: {parsed.state.reason}", "Name another file, or set `encoding`")
    return parsed


def every_method(path: str, content: bytes, encoding: str) -> list[Method]:
    """Whatever can be made out in a file that is generated, broken, or in another form of Unicode."""
    text = decode(content, encoding)
    if is_garbled(content, text):
        text = decode(content, json.detect_encoding(content))
    parsed = parse_text(path, text, with_generated=True)
    if parsed.state == FileState.PARSED:
        return parsed.methods
    return max(parsed.methods, parse_text(path, mended(text), with_generated=True).methods, key=len)


def parse_text(path: str, text: str, *, with_generated: bool = False) -> ParsedFile:
    source = text.encode(errors="replace")
    root = parse(source)
    suppressions, authorship = Suppressions(source, root), Authorship(source, root)
    methods, analyses, extents = [], [], []
    for member in sorted(_members(source, root, authorship), key=lambda member: member.code.first.start_byte):
        extents.append((member.code.first.start_byte, member.code.last.end_byte))
        if with_generated or not member.scope.generated:
            method, analysis = _method(path, source, member, suppressions)
            if with_generated or not authorship.is_guarded(method):
                methods.append(method)
                analyses.append(analysis)
    if extents and not methods:
        return ParsedFile(FileState.GENERATED, [], [])
    state = FileState.PARTLY_PARSED if has_lost_code(source, root, extents) else FileState.PARSED
    return ParsedFile(state, methods, analyses, len(extents) - len(methods), source, _heading(source, root))


def _method(path: str, source: bytes, member: _Member, suppressions: Suppressions) -> tuple[Method, AnalysedMethod]:
    declaration, scope, (kind, node, last) = member
    start, code_start, end = node.start_byte, _after_modifiers(node), last.end_byte
    code = source[code_start:end].decode(errors="replace")
    if end == node.end_byte:
        keep_member(code, node, code_start)
    analysis = analysed_code(code)
    method = Method(
        path,
        scope.owner,
        *_name_and_parameters(declaration),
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
                scopes.append(_inner(scope, node, *_anonymous_name(node)))
        elif (body := node.child_by_field_name("body")) and (name := node.child_by_field_name("name")):
            named_bodies.add(body.start_byte)
            scopes.append(_inner(scope, node, text_of(name), _supertypes(source, name, body)))


def _heading(source: bytes, root: Node) -> str:
    for node in root.named_children:
        if (body := node.child_by_field_name("body")) and (name := node.child_by_field_name("name")):
            return f"{text_of(name)} {_supertypes(source, name, body)}"
    return ""


def _supertypes(source: bytes, name: Node, body: Node) -> str:
    between = _without_type_arguments(source[name.end_byte : body.start_byte].decode(errors="replace"))
    return " ".join(_SUPERTYPE.findall(between.rpartition(")")[2].partition("permits")[0]))


def _after_modifiers(node: Node) -> int:
    first = node.child(0)
    return (node.child(1) or first).start_byte if first and first.type == "modifiers" else node.start_byte


def _inner(scope: _Scope, node: Node, name: str, supertypes: str) -> _Scope:
    owner = f"{scope.owner}.{name}" if scope.owner else name
    return _Scope(node.end_byte, owner[-200:], supertypes, scope.generated, scope.nesting)


def _anonymous_name(body: Node) -> tuple[str, str]:
    creation = body.parent
    supertype = _without_type_arguments(text_of(creation and creation.child_by_field_name("type"))).rpartition(".")[2]
    return f"new {supertype}", supertype


def _name_and_parameters(node: Node) -> tuple[str, str]:
    if name := node.child_by_field_name("name"):
        return text_of(name), _parameter_types(text_of(node.child_by_field_name("parameters")))
    if declarator := node.child_by_field_name("declarator"):
        return text_of(declarator.child_by_field_name("name")), ""
    return "<static>" if node.type == "static_initializer" else "<init>", ""


@lru_cache(maxsize=1 << 14)
def _parameter_types(parameters: str) -> str:
    erased = _without_type_arguments(parameters)
    return ",".join("".join("".join(parts).split()) for parts in _PARAMETER.findall(erased))


def _without_type_arguments(text: str) -> str:
    text = _code_only(text)
    if "@" in text:
        text = _ANNOTATION.sub(" ", text)
    while "<" in text and (erased := _TYPE_ARGUMENTS.sub(" ", text)) != text:
        text = erased
    return text.strip()


def _code_only(text: str) -> str:
    return COMMENT_OR_LITERAL.sub(" ", text) if "/" in text or '"' in text else text
