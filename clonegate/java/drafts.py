"""Java that is still being written."""

import re

from clonegate.errors import ClonegateError
from clonegate.java.methods import parse_text
from clonegate.java.source import MAX_FILE_BYTES, decode
from clonegate.java.syntax import parse
from clonegate.java.tokens import lex, offsets_in

_FENCE = re.compile(r"\A\s*```\w*|```\s*\Z")  # of Markdown, which assistants write by habit
_IMPORT = re.compile(r"^[ \t]*import[ \t][\w$.* \t]+;", re.MULTILINE)


def empty_class(path: str, package: str) -> str:
    name = re.sub(r"[^\w$]|^(?=\d)", "_", path.rpartition("/")[2].removesuffix(".java")) or "_Draft"
    return f"{f'package {package};' if package else ''}class {name} {{\n}}\n"


def whole_methods(text: str) -> set[str] | None:
    """The signatures of the methods that have no syntax error of their own. None if the file has none at all."""
    text = decode(text.encode(errors="replace"), "utf-8")
    if len(text) > MAX_FILE_BYTES or not (root := parse(text.encode(errors="replace"))).has_error:
        return None
    methods = parse_text("", text).methods
    nodes = (root.descendant_for_byte_range(method.start_byte, method.end_byte) for method in methods)
    return {method.signature for method, node in zip(methods, nodes, strict=True) if node and not node.has_error}


def placed(draft: str, file: str) -> str:
    """A draft that declares a class is the whole file.

    Methods join the file's last class, in the place of any with the same signature, and imports join its imports.
    """
    draft = _FENCE.sub("", decode(draft.encode(errors="replace"), "utf-8"))
    if _is_whole_file(draft):
        return draft
    imports, draft = " ".join(map(str.strip, _IMPORT.findall(draft))), _IMPORT.sub("", draft)
    if _parses(f"class C {{ void m() {{{draft}\n}} }}") and not _declares_methods(draft):
        raise ClonegateError("the draft holds no method", "Send whole methods, each with its signature")
    file = _with_imports(file, imports)
    drafted = {(m.name, m.parameters) for m in parse_text("", f"class C {{{draft}\n}}").methods if m.owner == "C"}
    source = file.encode(errors="replace")
    for old in reversed(parse_text("", file).methods):
        if "." not in old.owner and old.kind != "initializer" and (old.name, old.parameters) in drafted:
            source = source[: old.start_byte] + b"\n" * old.text.count("\n") + source[old.end_byte :]
    file = source.decode()
    tokens = lex(file)
    closings = [at for token, at in zip(tokens, offsets_in(file, tokens), strict=True) if token == "}"]
    end = closings[-1] if closings else len(file)
    return f"{file[:end]}{draft.rstrip()}\n{file[end:]}"


def _parses(code: str) -> bool:
    return not parse(code.encode(errors="replace")).has_error


def _declares_methods(members: str) -> bool:
    """With errors allowed, the parser would take `else if (done) { ... }` for a method."""
    return _parses(code := f"class C {{{members}\n}}") and bool(parse_text("", code).methods)


def _with_imports(file: str, imports: str) -> str:
    """On the line of the package, so that no line moves."""
    source = file.encode(errors="replace")
    at = next((node.end_byte for node in parse(source).named_children if node.type == "package_declaration"), 0)
    return source[:at].decode() + imports + source[at:].decode()


def _is_whole_file(draft: str) -> bool:
    kinds = {node.type for node in parse(draft.encode(errors="replace")).named_children}
    headings = {"package", "class", "interface", "enum", "record"}
    declares_type = any(kind.removesuffix("_declaration") in headings for kind in kinds)
    return "package_declaration" in kinds or (declares_type and "method_declaration" not in kinds)
