"""What the header of a type or a member says: its name, its supertypes, and the types of its parameters."""

import re
from functools import lru_cache

from tree_sitter import Node

from clonegate.java.syntax import text_of
from clonegate.java.tokens import COMMENT_OR_LITERAL

_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_ANNOTATION = r"@[\w.]+\s*(?:\((?:[^()]|\([^()]*\))*\))?"
_PARAMETER = re.compile(r"([\w$]+)\s*((?:\[\s*\]\s*|\.\.\.\s*)*)(?<![\w$])[\w$]+\s*((?:\[\s*\]\s*)*)(?:,|\)$)")
_SUPERTYPE = re.compile(r"\b[A-Z][\w$]*")


def heading_of(source: bytes, root: Node) -> str:
    for node in root.named_children:
        if (body := node.child_by_field_name("body")) and (name := node.child_by_field_name("name")):
            return f"{text_of(name)} {supertypes_of(source, name, body)}"
    return ""


def supertypes_of(source: bytes, name: Node, body: Node) -> str:
    between = _without_type_arguments(source[name.end_byte : body.start_byte].decode(errors="replace"))
    return " ".join(_SUPERTYPE.findall(between.rpartition(")")[2].partition("permits")[0]))


def anonymous_name(body: Node) -> tuple[str, str]:
    creation = body.parent
    supertype = _without_type_arguments(text_of(creation and creation.child_by_field_name("type"))).rpartition(".")[2]
    return f"new {supertype}", supertype


def name_and_parameters(node: Node) -> tuple[str, str]:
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
        text = re.sub(_ANNOTATION, " ", text)
    while "<" in text and (erased := _TYPE_ARGUMENTS.sub(" ", text)) != text:
        text = erased
    return text.strip()


def _code_only(text: str) -> str:
    return COMMENT_OR_LITERAL.sub(" ", text) if "/" in text or '"' in text else text
