"""The file of a new class of helpers."""

import re
from collections.abc import Sequence

from clonegate.java.rewriting.files import JavaFile
from clonegate.java.rewriting.imports import import_sections
from clonegate.java.rewriting.layout import style_of
from clonegate.java.syntax import COMMENTS, text_of


def utility_class(
    like: JavaFile, package: str, name: str, imports: Sequence[tuple[str, bool]], fields: str, methods: str, about: str
) -> str:
    """A file with the licence header, style and habit of Javadoc of another. `name` comes with its modifiers."""
    style, first = style_of(like), like.root.children[0]
    has_header = first.type in COMMENTS and any(node.type == "package_declaration" for node in like.root.children)
    header_end = next(node.start_byte for node in like.root.children if node.type not in COMMENTS)
    header = like.written(first.start_byte, header_end) if has_header else ""
    sections = [f"package {package};\n" if package else "", *import_sections(like, imports)]
    brace = "\n{}{{" if style.brace_on_own_line else " {{"
    is_spread = style.brace_on_own_line or re.search(rb"\) \{\s*\n\s*\}", like.source)
    empty = f"{brace.format(style.step)}\n{style.step}}}" if is_spread else " {}"
    constructor = f"{style.step}private {name.rpartition(' ')[2]}(){empty}\n"
    body = next(filter(None, (node.child_by_field_name("body") for node in like.root.children)), like.root)
    gap = "\n" * like.ends_line(like.next_line_start(body.start_byte))
    declaration = f"{name}{brace.format('')}\n{gap}{fields}{fields and chr(10)}{constructor}{methods}}}\n"
    is_documented = any(text_of(node).startswith("/**") for node in like.root.children if node.start_byte > header_end)
    return header + "\n".join([*filter(None, sections), f"/**\n * {about}\n */\n" * is_documented + declaration])
