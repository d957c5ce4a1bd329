"""Changes to the declaration of a member, and the places in its file that use it."""

import re
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.facts.declared import Declaration, Visibility
from clonegate.java.rewriting.atoms import Atom, literal_type
from clonegate.java.rewriting.code import Code
from clonegate.java.rewriting.files import JavaFile, Splice, ancestors_of, descendants_of
from clonegate.java.syntax import COMMENTS, parts_of, text_of

_ANNOTATIONS = ("annotation", "marker_annotation")
_VISIBILITIES = ("private", "protected", "public")
_ASSIGNING = ("assignment_expression", "update_expression")
_NO_RESTRICTED_MEMBER = (b"public ", b"private ", b"*", b"//", b"import ", b"return ", b"if (", b"throw ")
_DECLARED = re.compile(rb"(?<=[\w>\],/])(?<!\bnew)\s+([\w$\x80-\xff]++)\s*+(?=[(=;,\[])")


class Argument(NamedTuple):
    start: int
    end: int
    name: str | None  # if it is a bare name
    literal: bool
    assigns: bool


class Reference(NamedTuple):
    """A call of a method, or a method reference."""

    start: int  # of its qualifier, or else of its name
    end: int  # of its name
    qualifier: str
    arguments: tuple[Argument, ...] | None  # None for a method reference
    plain: bool  # it has no explicit type arguments


def node_of(file: JavaFile, declaration: Declaration) -> Node:
    return file.node_at(declaration.start_byte, declaration.end_byte)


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
    assigns = any(part.type in _ASSIGNING for part in descendants_of([node]))
    return Argument(*node.byte_range, name, literal_type(node) is not None, assigns)


def assignments_after_construction(file: JavaFile, field: Declaration) -> list[int]:
    """Any assignment to something of that name counts, unless it stands in a constructor or an initializer."""
    offsets = []
    for name in file.occurrences(field.name):
        target = name.parent if name.parent and name.parent.child_by_field_name("field") == name else name
        while target.parent and target.parent.type == "parenthesized_expression":
            target = target.parent
        if target.parent and target.parent.type in _ASSIGNING and parts_of(target.parent)[0] == target:
            later = ("method_declaration", "lambda_expression")
            is_own = text_of(target) in (field.name, f"this.{field.name}") and not field.static
            if not is_own or any(around.type in later for around in ancestors_of(target)):
                offsets.append(name.start_byte)
    return offsets


def initializer_of(file: JavaFile, field: Declaration) -> list[Atom]:
    declarators = node_of(file, field).children_by_field_name("declarator")
    named = (each for each in declarators if text_of(each.child_by_field_name("name")) == field.name)
    value = next((each.child_by_field_name("value") for each in named), None)
    return Code(file, value).atoms if value else []


def start_up_code(file: JavaFile, declared: Declaration) -> list[list[Atom]]:
    """What runs when a type is first used. For an enum, that includes making its constants."""
    body = node_of(file, declared).child_by_field_name("body")
    members = parts_of(body) if body else []
    is_enum = body is not None and body.type == "enum_body"
    if members and members[-1].type == "enum_body_declarations":
        members += parts_of(members[-1])
    code: list[Node | None] = []
    for member in members:
        if member.type == "static_initializer" or (is_enum and member.type in ("block", "constructor_declaration")):
            code.append(member)
        elif member.type == "enum_constant":
            code.append(member.child_by_field_name("arguments"))
        elif is_enum or member.type == "constant_declaration" or _is_static_field(member):
            code += [each.child_by_field_name("value") for each in member.children_by_field_name("declarator")]
    return [Code(file, node).atoms for node in code if node]


def _is_static_field(member: Node) -> bool:
    return member.type == "field_declaration" and any(word.type == "static" for word in member.children[0].children)


def leading_comments(file: JavaFile, node: Node) -> list[Node]:
    """Its Javadoc, and comments on the lines right above it."""
    comments = [node]
    while (before := comments[0].prev_sibling) and before.type in COMMENTS and file.starts_line(before.start_byte):
        if comments[0].start_point[0] - before.end_point[0] > 1 and not text_of(before).startswith("/**"):
            break
        comments.insert(0, before)
    return comments[:-1]


def documentation_of(file: JavaFile, declaration: Declaration) -> str:
    comments = leading_comments(file, node_of(file, declaration))
    return file.written(comments[0].start_byte, comments[-1].end_byte) if comments else ""


def annotations_of(file: JavaFile, declaration: Declaration) -> dict[str, str]:
    """Their texts, by their names as written."""
    modifiers = node_of(file, declaration).children[0]
    annotations = (part for part in modifiers.children if part.type in _ANNOTATIONS)
    return {text_of(part.child_by_field_name("name")): file.written(*part.byte_range) for part in annotations}


def parameter_annotations(file: JavaFile, method: Declaration) -> list[str]:
    listed = node_of(file, method).child_by_field_name("parameters")
    annotations = (node for node in descendants_of([listed] if listed else []) if node.type in _ANNOTATIONS)
    return [text_of(node.child_by_field_name("name")) for node in annotations]


def type_parameters_of(code: Code) -> str:
    return " ".join(text_of(code.node.child_by_field_name("type_parameters")).split())


def parameter_texts(code: Code) -> list[str]:
    """As written, with their annotations."""
    listed = code.node.child_by_field_name("parameters")
    return [" ".join(code.file.written(*part.byte_range).split()) for part in (parts_of(listed) if listed else [])]


def start_of_documentation(file: JavaFile, declaration: Declaration) -> int:
    node = node_of(file, declaration)
    return [*leading_comments(file, node), node][0].start_byte


def declares_one(file: JavaFile, field: Declaration) -> bool:
    return len(node_of(file, field).children_by_field_name("declarator")) == 1


def with_modifiers(file: JavaFile, method: Declaration, visibility: Visibility, static: bool) -> list[Splice]:
    """Lines that were aligned with the first parameter stay so."""
    node = node_of(file, method)
    written = node.children[0].children if node.children[0].type == "modifiers" else []
    words: list[str] = [visibility] if visibility != "package" else []
    words += ["static"] if static and not method.static else []
    text = "".join(f"{word} " for word in words)
    old = next((word for word in written if word.type in _VISIBILITIES), None)
    start = (old or next((word for word in written if not word.is_named), node.children[bool(written)])).start_byte
    end = (old.next_sibling or node.children[1]).start_byte if old else start
    splices = [Splice(start, end, text)]
    parameters = parts_of(node.child_by_field_name("parameters") or node)
    if parameters and file.line_start(start) == file.line_start(parameters[0].start_byte):
        column = parameters[0].start_point[1]
        for parameter in parameters[1:]:
            if file.indent_at(parameter.start_byte) == " " * column and file.starts_line(parameter.start_byte):
                indent = " " * (column + len(text) - (end - start))
                splices.append(Splice(file.line_start(parameter.start_byte), parameter.start_byte, indent))
    return splices


def removal(file: JavaFile, declaration: Declaration) -> Splice:
    """With its comments, and with the blank line that set it apart."""
    node = node_of(file, declaration)
    start, end = start_of_documentation(file, declaration), node.end_byte
    if (after := node.next_sibling) and after.type == "line_comment" and not file.starts_line(after.start_byte):
        end = after.end_byte
    if not (file.starts_line(start) and file.ends_line(end)):
        return Splice(start, end, "")
    return lines_removed(file, file.line_start(start), file.next_line_start(end))


def lines_removed(file: JavaFile, start: int, end: int) -> Splice:
    """Whole lines, and a blank one if two would meet or one would be left next to a brace."""
    above = file.line_start(max(start - 1, 0))
    before, after = file.source[above:start].strip(), file.source[end : file.next_line_start(end)].strip()
    if start and not before and after in (b"", b"}", b"};"):
        return Splice(above, end, "")
    if not after and (not start or before.endswith(b"{")):
        return Splice(start, file.next_line_start(end), "")
    return Splice(start, end, "")


def end_of_member(file: JavaFile, owner: Declaration, after: int | None) -> int | None:
    """The start of the line below a member of a type: the one that holds `after`, or else the last method.

    None if there is no such line of its own.
    """
    body = node_of(file, owner).child_by_field_name("body")
    members = parts_of(body) if body else []
    if body is None or (body.type == "enum_body" and not (members and members[-1].type == "enum_body_declarations")):
        return None
    members = parts_of(members[-1]) if body.type == "enum_body" else members
    holding = [member for member in members if after is not None and member.start_byte <= after < member.end_byte]
    methods = [member for member in members if member.type == "method_declaration"]
    last = [body.children[0], *(holding or methods or members)][-1]
    following = next((node for node in [*members, body.children[-1]] if node.start_byte >= last.end_byte), last)
    below = file.next_line_start(last.end_byte)
    rest = file.source[last.end_byte : below].strip()
    return below if following.start_byte >= below and (not rest or rest.startswith(b"//")) else None


def start_of_members(file: JavaFile, owner: Declaration) -> int | None:
    """The start of the line where a new constant belongs: below the leading ones, or else at the top."""
    body = node_of(file, owner).child_by_field_name("body")
    if body is None or body.type != "class_body":
        return None
    last = body.children[0]
    for member in parts_of(body):
        if not _is_static_field(member):
            break
        last = member
    return file.next_line_start(last.end_byte) if file.ends_line(last.end_byte) else None


def seemingly_restricted(content: bytes) -> set[str]:
    """The names of a file's package-private and protected members, among others. It spares parsing the file."""
    lines = (
        line for line in content.splitlines() if not line.lstrip().startswith(_NO_RESTRICTED_MEMBER) or b"{ " in line
    )
    return {name.decode(errors="replace") for name in _DECLARED.findall(b"\n".join(lines))}


def names_indirectly(content: bytes, name: str) -> bool:
    """In a string, as reflection, Spring's XML and test frameworks do."""
    return bool(re.search(rb"""["']%b["'(]|[.#]%b["']""" % ((re.escape(name.encode()),) * 2), content))


def links_to(file: JavaFile, name: str) -> bool:
    """In Javadoc."""
    return bool(re.search(rb"#%b(?![\w$])" % re.escape(name.encode()), file.source))


def refers_to(content: bytes, name: str) -> bool:
    return bool(re.search(rb"::\s*%b(?![\w$])" % re.escape(name.encode()), content))


def may_set(content: bytes, name: str) -> bool:
    """By assigning something of that name, or by calling it."""
    word = re.escape(name.encode())
    return bool(
        re.search(
            rb"(?<!void )(?<![\w$])%b\s*(?:\(|[-+*/|&]?=[^=]|\+\+|--)|(?:::|\+\+|--)[\w.]*%b\b" % (word, word), content
        )
    )
