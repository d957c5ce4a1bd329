"""The places that use a member: calls and assignments in its own file, and its name in any other."""

import re
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.facts.declared import Declaration
from clonegate.java.node_kinds import ASSIGNMENTS
from clonegate.java.rewriting.atoms import literal_type, looks_like_type
from clonegate.java.rewriting.files import JavaFile, ancestors_of
from clonegate.java.syntax import parts_of, text_of
from clonegate.java.words import alone

_RUNNING_LATER = ("method_declaration", "lambda_expression", "class_body")  # an inner class is constructed at any time
_LISTING_VARIABLES = ("inferred_parameters", "type_parameter")
_NAMING_A_VARIABLE = (
    "variable_declarator formal_parameter catch_formal_parameter enhanced_for_statement resource instanceof_expression "
    "enum_constant"
).split()
_NO_RESTRICTED_MEMBER = (b"public ", b"private ", b"*", b"//", b"import ", b"return ", b"if (", b"throw ")
_RESTRICTED_TYPE = rb"(?m)^[ \t]*(?:(?:static|final|abstract|protected|sealed) )*(?:class|interface|enum|record) "
_DECLARED = rb"(?<=[\w>\],/])(?<!\bnew)\s+([\w$\x80-\xff]++)\s*+(?=[(=;,\[])"


class Argument(NamedTuple):
    start: int
    end: int
    name: str | None  # if it is a bare name
    literal: bool


class Reference(NamedTuple):
    """A call of a method, or a method reference."""

    start: int  # of its qualifier, or else of its name
    end: int  # of its name
    qualifier: str
    arguments: tuple[Argument, ...] | None  # None for a method reference
    plain: bool  # it has no explicit type arguments


def references_to(file: JavaFile, name: str) -> list[Reference]:
    references = []
    for node in file.occurrences(name):
        parent = node.parent
        if parent and parent.type == "method_invocation" and parent.child_by_field_name("name") == node:
            qualifier = file.source[parent.start_byte : node.start_byte].decode().strip().removesuffix(".").strip()
            arguments = tuple(map(_argument, parts_of(parts_of(parent)[-1])))
            references.append(Reference(parent.start_byte, node.end_byte, qualifier, arguments, parent.child_count < 5))
        elif parent and parent.type == "method_reference" and parent.children[0] != node:
            qualifier = text_of(parent.children[0])
            references.append(Reference(parent.start_byte, node.end_byte, qualifier, None, parent.child_count == 3))
    return references


def _argument(node: Node) -> Argument:
    name = text_of(node) if node.type == "identifier" else None
    return Argument(*node.byte_range, name, literal_type(node) is not None)


def assignments_after_construction(file: JavaFile, field: Declaration) -> list[int]:
    """Any assignment to something of that name counts, unless its own class's constructor or initializer makes it."""
    offsets = []
    for name in file.occurrences(field.name):
        target = name.parent if name.parent and name.parent.child_by_field_name("field") == name else name
        while target.parent and target.parent.type == "parenthesized_expression":
            target = target.parent
        if target.parent and target.parent.type in ASSIGNMENTS and parts_of(target.parent)[0] == target:
            is_own = text_of(target) in (field.name, f"this.{field.name}") and not field.static
            inside = (around for around in ancestors_of(target) if not _holds(around, field))
            if not is_own or any(around.type in _RUNNING_LATER for around in inside):
                offsets.append(name.start_byte)
    return offsets


def _holds(node: Node, declared: Declaration) -> bool:
    return node.start_byte <= declared.start_byte < node.end_byte


def hides_class(file: JavaFile, name: str) -> bool:
    """Whether a variable, a type variable or a local class has this name, so that `name.f()` may not be the class's."""
    for node in file.occurrences(name):
        parent = node.parent or node
        if parent.type in _LISTING_VARIABLES or (parent.type == "lambda_expression" and parent.children[0] == node):
            return True
        is_local = parent.parent is not None and parent.parent.type in ("block", "constructor_body")
        if parent.child_by_field_name("name") == node and (is_local or parent.type in _NAMING_A_VARIABLE):
            return True
    return False


def names_a_class(file: JavaFile, qualifier: str) -> bool:
    """For certain: `Dates.f()` is no call on an object, as `ONE.f()` and `Outer.this.f()` may be."""
    segments = qualifier.split(".")
    return all(
        (looks_like_type(each) or re.fullmatch("[A-Z]", each)) and not hides_class(file, each) for each in segments
    )


def seemingly_restricted(content: bytes) -> set[str]:
    """The names of a file's members that other packages cannot use, among others. It spares parsing the file."""
    skipped = _NO_RESTRICTED_MEMBER[1:] if re.search(_RESTRICTED_TYPE, content) else _NO_RESTRICTED_MEMBER
    lines = (line for line in content.splitlines() if not line.lstrip().startswith(skipped) or b"{ " in line)
    return {name.decode(errors="replace") for name in re.findall(_DECLARED, b"\n".join(lines))}


def names_indirectly(content: bytes, name: str) -> bool:
    """In a string, as reflection, Spring's XML and test frameworks do."""
    return bool(re.search(rb"""["']%b["'(]|[.#]%b["']""" % ((re.escape(name.encode()),) * 2), content))


def searches_members(content: bytes, of_fields: bool) -> bool:
    """By reflection, for a name that it does not spell out."""
    kind = b"Field" if of_fields else b"Method"
    return bool(re.search(rb'getDeclared%b(?:s\(|\((?!\s*"[^"]*"\s*[,)]))' % kind, content))


def has_own_class(content: bytes) -> bool:
    """Whether it asks for the class of `this`, other than for its name or a logger."""
    return bool(re.search(rb"(?<!getLogger\()(?<![\w.])(?:this\.)?getClass\(\)(?!\.get\w*Name\()", content))


def may_mean_a_type_of(content: bytes, name: str, package: str) -> bool:
    """Whether the file uses a simple name that a new class of that package would hide, or clash with."""
    word, own = re.escape(name.encode()), re.escape(package.encode())
    is_in_sight = re.search(rb"\b(?:package\s+%b\s*;|import\s+%b\.\*)" % (own, own), content) or not package
    is_imported = re.search(rb"\bimport\s[\w.\s]+\.%b\s*;" % word, content)
    return bool(is_in_sight and not is_imported and re.search(alone(name, joiners=".").encode(), content))


def imported_packages(content: bytes) -> set[str]:
    found = re.findall(rb"\nimport (?:static )?([\w$.\x80-\xff]+?)\.[A-Z*]", b"\n" + content)
    return {package.decode(errors="replace") for package in found}


def links_to(file: JavaFile, name: str) -> bool:
    """In Javadoc."""
    return bool(re.search(rb"#%b(?![\w$])" % re.escape(name.encode()), file.source))


def refers_to(content: bytes, name: str) -> bool:
    return bool(re.search(rb"::\s*%b(?![\w$])" % re.escape(name.encode()), content))


def may_set(content: bytes, name: str) -> bool:
    """By assigning something of that name, or by calling it."""
    word = re.escape(name.encode())
    setting = rb"%b(?<!void %b)\s*(?:\(|(?:[-+*/|&^%%]|<<|>>>?)?=[^=]|\+\+|--)" % (alone(name).encode(), word)
    return bool(re.search(setting, content) or re.search(rb"(?:::|\+\+|--)[\w.]*%b\b" % word, content))
