"""Reads and changes the declaration of a member."""

from tree_sitter import Node

from clonegate.java.facts.declared import Declaration, Visibility
from clonegate.java.node_kinds import ANNOTATIONS
from clonegate.java.rewriting.atoms import Atom
from clonegate.java.rewriting.code import Code
from clonegate.java.rewriting.files import JavaFile, Splice, descendants_of
from clonegate.java.syntax import COMMENTS, parts_of, plain_text_of, text_of

_VISIBILITIES = ("private", "protected", "public")


def node_of(file: JavaFile, declaration: Declaration) -> Node:
    return file.node_at(declaration.start_byte, declaration.end_byte)


def initializer_of(file: JavaFile, field: Declaration) -> list[Atom]:
    declarators = node_of(file, field).children_by_field_name("declarator")
    named = (each for each in declarators if text_of(each.child_by_field_name("name")) == field.name)
    value = next((each.child_by_field_name("value") for each in named), None)
    return Code(file, value).atoms if value else []


def start_up_code(file: JavaFile, declared: Declaration) -> list[list[Atom]]:
    """What runs when a type is first used. For an enum, that includes making its constants."""
    is_enum = node_of(file, declared).type == "enum_declaration"
    code: list[Node | None] = []
    for member in _members_of(file, declared):
        if member.type == "static_initializer" or (is_enum and member.type in ("block", "constructor_declaration")):
            code.append(member)
        elif member.type == "enum_constant":
            code.append(member.child_by_field_name("arguments"))
        elif is_enum or member.type == "constant_declaration" or _is_static_field(member):
            code += [each.child_by_field_name("value") for each in member.children_by_field_name("declarator")]
    return [Code(file, node).atoms for node in code if node]


def construction_code(file: JavaFile, declared: Declaration) -> list[list[Atom]]:
    """What runs when an object is made."""
    code: list[Node | None] = []
    for member in _members_of(file, declared):
        if member.type in ("block", "constructor_declaration", "compact_constructor_declaration"):
            code.append(member)
        elif member.type == "field_declaration" and not _is_static_field(member):
            code += [each.child_by_field_name("value") for each in member.children_by_field_name("declarator")]
    return [Code(file, node).atoms for node in code if node]


def _members_of(file: JavaFile, declared: Declaration) -> list[Node]:
    body = node_of(file, declared).child_by_field_name("body")
    members = parts_of(body) if body else []
    return members + (parts_of(members[-1]) if members and members[-1].type == "enum_body_declarations" else [])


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
    annotations = (part for part in modifiers.children if part.type in ANNOTATIONS)
    return {text_of(part.child_by_field_name("name")): file.written(*part.byte_range) for part in annotations}


def parameter_annotations(file: JavaFile, method: Declaration) -> list[str]:
    listed = node_of(file, method).child_by_field_name("parameters")
    annotations = (node for node in descendants_of([listed] if listed else []) if node.type in ANNOTATIONS)
    return [text_of(node.child_by_field_name("name")) for node in annotations]


def type_parameters_of(code: Code) -> str:
    return plain_text_of(code.node.child_by_field_name("type_parameters"))


def has_final_parameters(code: Code) -> bool:
    """The method's habit or, if it has no parameter, that of its class."""
    if code.parameters:
        return all(local.final for local in code.parameters)
    siblings = code.node.parent.children if code.node.parent else []
    lists = (parts_of(listed) for each in siblings if (listed := each.child_by_field_name("parameters")))
    habits = ["final" in text_of(parameters[0]).split() for parameters in lists if parameters]
    return 2 * sum(habits) > len(habits)


def parameter_texts(code: Code) -> list[str]:
    """As written, with their annotations and any comment that stands in for one."""
    listed = code.node.child_by_field_name("parameters")
    texts = []
    for part in parts_of(listed) if listed else []:
        first = before if (before := part.prev_sibling) and before.type == "block_comment" else part
        texts.append(" ".join(code.file.written(first.start_byte, part.end_byte).split()))
    return texts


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


def is_alone_under_a_heading(file: JavaFile, declaration: Declaration) -> bool:
    """Such as `// ---- private helpers ----`."""
    node = node_of(file, declaration)
    before, after = [*leading_comments(file, node), node][0].prev_sibling, node.next_sibling
    is_last = after is not None and (after.type == "}" or after.type == "line_comment")
    return is_last and before is not None and before.type in COMMENTS and file.starts_line(before.start_byte)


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
