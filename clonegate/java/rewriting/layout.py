"""New code, laid out as the file that takes it is."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.rewriting.atoms import Kind
from clonegate.java.rewriting.files import JavaFile, Splice, ancestors_of
from clonegate.java.rewriting.stretches import Stretch
from clonegate.java.tokens import COMMENT_OR_LITERAL

TAB_COLUMNS = 4
_WIDTHS, _WIDEST = (80, 100, 120), 200
_WRAPS = 10  # a value that is so many characters longer than its new name may be why its statement was wrapped
_PLAIN_STATEMENTS = ("expression_statement", "local_variable_declaration", "return_statement", "throw_statement")
_FIRST_STEP = re.compile(rb"^([ \t]*)\S.*\n(?:\1\{[ \t]*\n)?(?<=\{\n)\s*?^\1([ \t]+)[^\s*]", re.MULTILINE)
_WRAPPED_LIST = rb"(?m)^([^(\n]*+\()[^()\n]++(?<=,)\n( *)"
_BRACE_ON_OWN_LINE = re.compile(rb"\)[ \t]*\n[ \t]*\{[ \t]*\n")
_BRACE_ON_SAME_LINE = re.compile(rb"\)[ \t]*\{[ \t]*\n")


class Style(NamedTuple):
    step: str  # one level of indentation
    brace_on_own_line: bool
    width: int
    fills_lines: bool  # a long list of arguments starts on the line of its call, and not on the next
    aligns: bool  # and goes on below its first item


class Text(NamedTuple):
    """Code on its way to another place. Its first line has no indentation."""

    text: str
    indent: str  # that its first line had
    step: str

    def at(self, indent: str, style: Style) -> str:
        """The lines inside a text block are part of its value, and are left alone."""
        blocks = [found.span() for found in COMMENT_OR_LITERAL.finditer(self.text) if found[0].startswith('"""')]

        def moved(found: re.Match[str]) -> str:
            if any(start < found.end() < end for start, end in blocks):
                return found[0]
            if self.text.startswith("\n", found.end()):
                return "\n"
            if self.step == style.step and found[1].startswith(self.indent):
                return f"\n{indent}{found[1][len(self.indent) :]}"
            levels, spaces = divmod(max(_columns(found[1]) - _columns(self.indent), 0), _columns(self.step))
            return f"\n{indent}{style.step * levels}{' ' * spaces}"

        return indent + re.sub(r"\n([ \t]*)", moved, self.text)


@lru_cache(maxsize=64)
def style_of(file: JavaFile) -> Style:
    steps = Counter(step for _, step in _FIRST_STEP.findall(file.source[:20_000]))
    lines = (line for line in file.source.split(b"\n") if not line.startswith((b"import", b" *")) and b'"' not in line)
    lengths = sorted(len(line.expandtabs(TAB_COLUMNS)) for line in lines)
    longest = lengths[len(lengths) * 99 // 100] if len(lengths) >= 100 else _WIDTHS[1]
    wrapped = re.findall(_WRAPPED_LIST, file.source)
    return Style(
        step=steps.most_common(1)[0][0].decode() if steps else "    ",
        brace_on_own_line=len(_BRACE_ON_OWN_LINE.findall(file.source)) > len(_BRACE_ON_SAME_LINE.findall(file.source)),
        width=next((width for width in _WIDTHS if longest <= width), min(longest, _WIDEST)),
        aligns=2 * sum(len(start) == len(indent) for start, indent in wrapped) > len(wrapped),
        fills_lines=3 * file.source.count(b"(\n") <= file.source.count(b",\n"),
    )


def has_mixed_indentation(text: str) -> bool:
    indents = "".join(re.findall(r"(?m)^[ \t]+(?=[^\s*])", text))
    return " " in indents and "\t" in indents


def _columns(text: str) -> int:
    return len(text.expandtabs(TAB_COLUMNS))


def text_at(file: JavaFile, start: int, text: str) -> Text:
    return Text(text, file.indent_at(start), style_of(file).step)


def rewritten(stretch: Stretch, replacements: Mapping[int, str], others: Sequence[Stretch] = ()) -> Text:
    """With some atoms replaced, by their positions, and with the comments that only its twins had."""
    atoms, (start, end) = stretch.atoms, stretch.extent
    touching = {at for at in replacements if stretch.file.source[atoms[at].start - 1 : atoms[at].start].isalnum()}
    splices = [
        Splice(atoms[at].start, atoms[at].end, " " * (at in touching) + text) for at, text in replacements.items()
    ]
    splices = sorted([*comments_gained(stretch, others), *splices], key=lambda splice: splice[:2])
    shortened = (atoms[at] for at, text in replacements.items() if len(text) + _WRAPS < atoms[at].end - atoms[at].start)
    for atom in shortened:
        splices = _unwrapped(stretch, atom.node, splices)
    return text_at(stretch.file, start, _with_splices(stretch.file, start, end, splices))


def with_value_after_return(body: Text) -> Text:
    """A declaration that was wrapped after its `=` would leave the `return` that replaces it alone on a line."""
    found = re.fullmatch(r"(?s)(.*\n([ \t]*)|)return\n([ \t]+)(.*)", body.text)
    if not found or '"""' in found[4]:
        return body
    value = found[4].replace(f"\n{found[3]}", f"\n{found[2] or body.indent}")
    return body._replace(text=f"{found[1]}return {value}")


def _with_splices(file: JavaFile, start: int, end: int, splices: Sequence[Splice]) -> str:
    pieces, done = [], start
    for splice in splices:
        pieces += [file.written(done, splice.start), splice.text]
        done = splice.end
    return "".join([*pieces, file.written(done, end)])


def _unwrapped(stretch: Stretch, node: Node, splices: list[Splice]) -> list[Splice]:
    """A statement that was wrapped for a long value goes on one line, if it fits there once a name stands for that."""
    file, style = stretch.file, style_of(stretch.file)
    statement = next((each for each in ancestors_of(node) if each.type in _PLAIN_STATEMENTS), None)
    if statement is None or statement.start_byte < stretch.start:
        return splices
    start, end = statement.byte_range
    if any(each.start < start < each.end for each in splices):  # a statement around it is on one line already
        return splices
    inside = [each for each in splices if start <= each.start < end]
    text = _with_splices(file, start, end, inside)
    if any(found[0].startswith(("/", '"""')) for found in COMMENT_OR_LITERAL.finditer(text)) or "{\n" in text:
        return splices
    line = re.sub(r"\s*\n\s*", " ", re.sub(r"(?<=[(.])\s*\n\s*|\s*\n\s*(?=[.)])", "", text))
    depth = _columns(file.indent_at(start) + style.step * 2) - _columns(file.indent_at(stretch.start))
    if depth + len(line) > style.width:
        return splices
    kept = (each for each in splices if each not in inside)
    return sorted([*kept, Splice(start, end, line)], key=lambda splice: splice[:2])


def comments_gained(stretch: Stretch, others: Sequence[Stretch]) -> list[Splice]:
    """Where both have a comment on the same code, its own stands for both."""
    taken, splices, file = set(_comments_by_atom(stretch)), [], stretch.file
    for other in others:
        for at, comments in _comments_by_atom(other).items():
            if at in taken or at >= len(stretch.atoms):
                continue
            taken.add(at)
            line = file.line_start(stretch.atoms[at].start)
            first = next(atom for atom in stretch.atoms if atom.end > line)
            if first.start >= line and file.starts_line(first.start):
                indent, style = file.indent_at(first.start), style_of(file)
                text = "".join(f"{comment.at(indent, style).lstrip()}\n{indent}" for comment in comments)
                splices.append(Splice(first.start, first.start, text))
    return splices


def have_other_comments(stretches: Sequence[Stretch]) -> bool:
    """Whether they say different things about the same code."""
    said: dict[int, set[str]] = {}
    for stretch in stretches:
        for at, comments in _comments_by_atom(stretch).items():
            said.setdefault(at, set()).add("".join(word for each in comments for word in each.text.lower().split()))
    return any(len(texts) > 1 for texts in said.values())


def _comments_by_atom(stretch: Stretch) -> dict[int, list[Text]]:
    """A comment belongs to the first atom of the line that it ends, or else to the next atom."""
    comments: dict[int, list[Text]] = {}
    file = stretch.file
    for node in stretch.comments:
        anchor = node.end_byte if file.starts_line(node.start_byte) else file.line_start(node.start_byte)
        at = next((at for at, atom in enumerate(stretch.atoms) if anchor <= atom.start < atom.end), len(stretch.atoms))
        comments.setdefault(at, []).append(text_at(file, node.start_byte, file.written(*node.byte_range)))
    return comments


def listed(opening: str, items: Sequence[str], closing: str, indent: str, style: Style) -> str:
    """A call or a heading, wrapped if it is too long. The first line's indentation is left to the caller."""
    line = f"{opening}({', '.join(items)}){closing}"
    if not items or (_columns(indent + line) <= style.width and "\n" not in line):
        return line
    deeper = indent + style.step * 2
    fits = len(items) > 1 and _columns(f"{indent}{opening}({items[0]},") <= style.width
    if style.fills_lines and fits and "\n" not in line:
        return _filled(f"{opening}({items[0]}", items[1:], f"){closing}", indent, style)
    together = f"{deeper}{', '.join(items)}){closing}"
    if _columns(together) <= style.width and "\n" not in together:
        return f"{opening}(\n{together}"
    return f"{opening}(\n" + ",\n".join(deeper + item for item in items) + f"){closing}"


def _filled(start: str, items: Sequence[str], closing: str, indent: str, style: Style) -> str:
    lines = [indent + start]
    below = " " * len(indent + start.partition("(")[0] + "(")
    is_aligned = style.aligns and len(below) + max(map(len, items)) + len(closing) <= style.width
    deeper = below if is_aligned else indent + style.step * 2
    for at, item in enumerate(items, 1):
        if _columns(f"{lines[-1]}, {item}{closing if at == len(items) else ','}") <= style.width:
            lines[-1] += f", {item}"
        else:
            lines[-1:] = [f"{lines[-1]},", deeper + item]
    return "\n".join(lines).removeprefix(indent) + closing


def method_text(
    above: Sequence[Text], opening: str, parameters: Sequence[str], throws: Sequence[str], body: Sequence[Text],
    indent: str, style: Style,
) -> str:  # fmt: skip
    clause = f" throws {', '.join(throws)}" if throws else ""
    brace = "" if style.brace_on_own_line else " {"
    heading = indent + listed(opening, parameters, clause + brace, indent, style)
    if clause and "\n" in heading and "\n" not in (short := listed(opening, parameters, "", indent, style)):
        heading = f"{indent}{short}\n{indent}{style.step * 2}{clause.lstrip()}{brace}"
    lines = [*(text.at(indent, style) for text in above), heading]
    lines += [f"{indent}{{"] if style.brace_on_own_line else []
    lines += [text.at(indent + style.step, style) for text in body]
    return "\n".join([*lines, f"{indent}}}\n"])


def replacement(stretch: Stretch, opening: str, arguments: Sequence[Text], until: int | None) -> Splice:
    file, end = stretch.file, until or stretch.extent[1]
    end = max(end, file.next_line_start(end) - 1) if file.ends_line(end) else end  # with the blanks after it
    return Splice(stretch.extent[0], end, _call(stretch, opening, arguments, ";"))


def guard_replacement(stretch: Stretch, called: str, arguments: Sequence[Text]) -> Splice:
    style, indent = style_of(stretch.file), stretch.file.indent_at(stretch.start)
    test = _call(stretch, f"if ({called}", arguments, f")\n{indent}{{" if style.brace_on_own_line else ") {")
    return Splice(*stretch.extent, f"{test}\n{indent}{style.step}{stretch.exit}\n{indent}}}")


def _call(stretch: Stretch, opening: str, arguments: Sequence[Text], closing: str) -> str:
    style, indent = style_of(stretch.file), stretch.file.indent_at(stretch.extent[0])
    items = [argument.at(indent + style.step * 2, style).lstrip() for argument in arguments]
    first, newline, rest = closing.partition("\n")
    return listed(opening, items, first, indent, style) + newline + rest


def renamed(file: JavaFile, start: int, end: int, name: str) -> Splice:
    """On a line of its own, if the new name makes the line too long and the line can be broken there."""
    style, before = style_of(file), file.source[file.line_start(start) : start].decode()
    length = _columns(before + file.source[start : file.next_line_start(end)].decode().rstrip())
    found = re.search(r"(?:(?<=[=,]) |(?<=\()| (?=(?:[-+*/?:]|&&|\|\|) !?$))(?:(?:[-+*/?:]|&&|\|\|) )?!?$", before)
    is_too_long = length <= style.width < length + len(name) - (end - start)
    is_one_line = file.source[start : file.next_line_start(end)].rstrip().endswith((b";", b"{"))
    if not (is_too_long and is_one_line and found and before[: found.start()].strip()):
        return Splice(start, end, name)
    return Splice(start - len(found[0]), end, f"\n{file.indent_at(start)}{style.step * 2}{found[0].lstrip()}{name}")


def argument_text(stretch: Stretch, position: int) -> Text:
    atom = stretch.atoms[position]
    text = atom.text if atom.kind is Kind.LOCAL else stretch.file.written(*atom[2:4])
    if atom.kind is Kind.LITERAL and '"""' not in text:  # a sum of strings, which was aligned with its old place
        step = style_of(stretch.file).step
        return Text(re.sub(r"\n[ \t]*", f"\n{step * 2}", text), "", step)
    return text_at(stretch.file, atom.start, text)
