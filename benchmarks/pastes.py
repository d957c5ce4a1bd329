"""Cuts blocks of logic from Java sources at random and pastes them into other methods. No model is consulted."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from clonegate.java.analysis import analysed_code
from clonegate.java.logic import logic_of
from clonegate.java.methods import parse_file
from clonegate.java.roles import Role, role_of
from clonegate.java.source import FileState, decode
from clonegate.java.tokens import lex
from clonegate.records.methods import Method, Span
from clonegate.scope import is_test

VARIANTS = ("as is", "renamed", "statement added")
LEAST_TOKENS, MOST_TOKENS = 100, 300
LEAST_HOST_TOKENS = 50
ADDED_TOKENS = range(5, 26)


class Place(NamedTuple):
    path: str
    start: int
    end: int

    def shared_lines(self, other: "Place") -> int:
        return max(min(self.end, other.end) - max(self.start, other.start) + 1, 0) if self.path == other.path else 0


class Paste(NamedTuple):
    origin: Place
    target: Place
    text: str  # of the target's file, with the block in it


def read_sources(folder: Path) -> tuple[dict[str, str], list[Method]]:
    """The production code: the text of each file, and the outermost methods and constructors."""
    texts, methods = {}, list[Method]()
    for file in sorted(folder.rglob("*.java")):
        path, content = file.relative_to(folder).as_posix(), file.read_bytes()
        # Decoding translates Unicode escapes, and a file written back that way may no longer be Java.
        parsed = None if is_test(path) or b"\\u" in content else parse_file(path, content, "utf-8")
        if parsed is None or parsed.state != FileState.PARSED:
            continue
        texts[path] = decode(content, "utf-8")
        for method in parsed.methods:
            if method.kind != "initializer" and not (methods and methods[-1].overlaps(method)):
                methods.append(method)
    return texts, methods


def make_pastes(texts: dict[str, str], methods: list[Method], blocks: int, seed: int) -> dict[str, list[Paste]]:
    """By variant. Each block has a method of its own to come from, and a file of its own to go to."""
    chance = Random(seed)
    shuffled = chance.sample(methods, len(methods))
    cuts = list(islice(_cuts(shuffled, chance), blocks))
    hosts = _hosts(shuffled, {donor.path for donor, _ in cuts})
    pastes: dict[str, list[Paste]] = {variant: [] for variant in VARIANTS}
    for (donor, span), host in zip(cuts, hosts, strict=False):
        offsets = analysed_code(donor.code).offsets
        start, end = offsets[span.start], offsets[span.end - 1] + 1
        origin = Place(donor.path, *(donor.code_line + donor.code.count("\n", 0, at) for at in (start, end)))
        block = donor.code[start:end]
        renamed = _renamed(block, _locals(donor), _fresh_names(methods, donor, host, chance))
        before = chance.choice(analysed_code(host.code).statements[0][1:])
        grown = _with_statement(renamed, _simple_statement(methods, chance), chance)
        for variant, code in zip(VARIANTS, (block, renamed, grown), strict=True):
            pastes[variant].append(Paste(origin, *_pasted(texts[host.path], host, before, code)))
    return pastes


def _cuts(methods: list[Method], chance: Random) -> Iterator[tuple[Method, Span]]:
    for method in methods:
        if method.token_count > LEAST_TOKENS:
            tokens = lex(method.code)
            runs = [run for run in _runs(method.code) if _is_long_logic(tokens[run.start : run.end])]
            if runs:
                yield method, chance.choice(runs)


def _runs(code: str) -> Iterator[Span]:
    for siblings in analysed_code(code).statements:
        for number, first in enumerate(siblings):
            runs = (Span(first.start, last.end) for last in siblings[number : number + MOST_TOKENS])
            yield from (run for run in runs if LEAST_TOKENS <= run.size <= MOST_TOKENS)


def _is_long_logic(tokens: list[str]) -> bool:
    is_long = len(tokens) - tokens.count(";") >= LEAST_TOKENS  # CPD does not count semicolons
    return is_long and ("for" in tokens or "while" in tokens or tokens.count("if") >= 2)


def _hosts(methods: list[Method], taken: set[str]) -> Iterator[Method]:
    for method in methods:
        is_free = method.path not in taken and method.suppression is None
        if is_free and method.token_count >= LEAST_HOST_TOKENS and len(analysed_code(method.code).statements[0]) >= 2:
            taken.add(method.path)
            yield method


def _locals(method: Method) -> set[str]:
    return {name for name in logic_of(method.code).locals if name.isidentifier()}


def _fresh_names(methods: list[Method], donor: Method, host: Method, chance: Random) -> Iterator[str]:
    """Names of locals from elsewhere in the project, and numbered ones if it has too few."""
    used = {*lex(donor.code), *lex(host.code)}
    for _ in methods:
        names = sorted(_locals(chance.choice(methods)) - used)
        used.update(names)
        yield from names
    yield from (name for number in count() if (name := f"local{number}") not in used)


def _renamed(block: str, local_names: set[str], fresh: Iterator[str]) -> str:
    tokens = lex(block)
    names = dict(zip(sorted(local_names.intersection(tokens)), fresh, strict=False))
    for number, at in reversed(list(enumerate(analysed_code(block).offsets))):
        token = tokens[number]
        if token in names and tokens[number - 1] not in (".", "::") and tokens[number + 1] != "(":
            block = block[:at] + names[token] + block[at + len(token) :]
    return block


def _simple_statement(methods: list[Method], chance: Random) -> str:
    """A call, assignment or declaration from anywhere in the project."""
    for _ in methods:
        code = chance.choice(methods).code
        tokens, offsets = lex(code), analysed_code(code).offsets
        spans = [span for siblings in analysed_code(code).statements for span in siblings if span.size in ADDED_TOKENS]
        if simple := [span for span in spans if role_of(tokens[span.start]) != Role.SYNTAX]:
            span = chance.choice(simple)
            return code[offsets[span.start] : offsets[span.end - 1] + 1]
    return "Thread.yield();"


def _with_statement(block: str, statement: str, chance: Random) -> str:
    """Before any statement but the first, at any depth; at the end only if there is no other."""
    code = f"{{{block}}}"
    offsets = analysed_code(code).offsets
    places = [offsets[span.start] - 1 for siblings in analysed_code(code).statements for span in siblings][1:]
    at = chance.choice(places or [len(block)])
    return f"{block[:at]}{statement}\n{block[at:]}"


def _pasted(text: str, host: Method, before: Span, block: str) -> tuple[Place, str]:
    host_end = len(text.encode()[: host.end_byte].decode())
    at = host_end - len(host.code) + analysed_code(host.code).offsets[before.start]
    line = text.count("\n", 0, at) + 1
    return Place(host.path, line, line + block.count("\n")), f"{text[:at]}{block}\n{text[at:]}"
