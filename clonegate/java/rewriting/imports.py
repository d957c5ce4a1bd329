"""Adding an import where the file's own order puts it, and removing those that a patch orphans."""

import re
from collections.abc import Sequence
from itertools import groupby, takewhile
from operator import eq

from clonegate.java.facts.declared import FileFacts, Import
from clonegate.java.rewriting.files import JavaFile, Splice
from clonegate.java.rewriting.members import lines_removed
from clonegate.java.syntax import text_of
from clonegate.java.tokens import COMMENT_OR_LITERAL

_LINKED = r"(?:\{@(?:link|linkplain|value)\s[^}]*|@(?:see|throws|exception)\s+[^\s(]+(?:\([^)]*)?)"
_WORD = r"[\w$]+"


def line_of(name: str, static: bool) -> str:
    return f"import static {name};\n" if static else f"import {name};\n"


def addition(file: JavaFile, facts: FileFacts, name: str, static: bool) -> Splice:
    line = line_of(name, static)
    alike = [known for known in facts.imports if known.static == static]
    if not alike:
        return _first_of_its_kind(file, facts, line, static)
    group = max(_groups(file, alike), key=lambda group: _kinship(group, name))
    if all(known.name.startswith("java") for known in alike) and not name.startswith("java"):
        at = file.next_line_start(alike[-1].end_byte)
        return Splice(at, at, f"\n{line}")
    following = next((known for known in group if known.name > name), None)
    at = file.line_start(following.start_byte) if following else file.next_line_start(group[-1].end_byte)
    return Splice(at, at, line)


def import_sections(like: JavaFile, imports: Sequence[tuple[str, bool]]) -> list[str]:
    """For a new file: grouped and ordered as another file has its own."""
    found = (node for node in like.root.children if node.type == "import_declaration")
    words = ((node, text_of(node).rstrip("; ").split()) for node in found)
    known = [Import(said[-1], "static" in said, False, *node.byte_range) for node, said in words]
    groups = _groups(like, known) if known else []

    def place(name: str, static: bool) -> tuple[int, int]:
        alike = [at for at, group in enumerate(groups) if any(each.static == static for each in group)]
        if not alike:
            return -static, 0
        at = max(alike, key=lambda at: _kinship(groups[at], name))
        return at, static != groups[at][0].static

    placed = sorted((place(*each), line_of(*each)) for each in imports)
    return ["".join(line for _, line in lines) for _, lines in groupby(placed, key=lambda each: each[0][0])]


def _first_of_its_kind(file: JavaFile, facts: FileFacts, line: str, static: bool) -> Splice:
    if facts.imports:
        at = file.next_line_start(facts.imports[-1].end_byte) if static else facts.imports[0].start_byte
        return Splice(at, at, f"\n{line}" if static else f"{line}\n")
    package = next((node for node in file.root.children if node.type == "package_declaration"), None)
    at = file.next_line_start(package.end_byte) if package else 0
    return Splice(at, at, f"\n{line}" if package else f"{line}\n")


def _groups(file: JavaFile, imports: Sequence[Import]) -> list[list[Import]]:
    groups = [[imports[0]]]
    for known in imports[1:]:
        if file.source.count(b"\n", groups[-1][-1].end_byte, known.start_byte) > 1:
            groups.append([])
        groups[-1].append(known)
    return groups


def _kinship(group: list[Import], name: str) -> tuple[int, bool, int]:
    return _shared_segments(name, group), _is_jdk(group) == name.startswith("java."), len(group)


def _shared_segments(name: str, group: list[Import]) -> int:
    return max(segments_in_common(name, known.name) for known in group)


def segments_in_common(name: str, other: str) -> int:
    """At the start of two dotted names."""
    return sum(1 for _ in takewhile(bool, map(eq, name.split("."), other.split("."))))


def _is_jdk(group: list[Import]) -> bool:
    return all(known.name.startswith("java") for known in group)


def linked_names(comments: str) -> set[str]:
    return {word for link in re.findall(_LINKED, comments) for word in re.findall(_WORD, link)}


def used_names(file: JavaFile, facts: FileFacts) -> set[str]:
    """Those that may come from an import: not selected from something else, in code or in Javadoc's links."""
    text = file.source[facts.imports[-1].end_byte if facts.imports else 0 :].decode()
    head = file.source[: facts.imports[0].start_byte if facts.imports else 0].decode()
    comments = " ".join(found for found in COMMENT_OR_LITERAL.findall(head + text) if found.startswith("/**"))
    code = COMMENT_OR_LITERAL.sub(" ", f"{head} {text}")
    return set(re.findall(r"(?<![\w$.])[\w$]+", code.replace("...", " "))) | linked_names(comments)


def import_removal(file: JavaFile, orphan: Import) -> Splice:
    if not (file.starts_line(orphan.start_byte) and file.ends_line(orphan.end_byte)):
        return Splice(orphan.start_byte, orphan.end_byte, "")
    return lines_removed(file, file.line_start(orphan.start_byte), file.next_line_start(orphan.end_byte))
