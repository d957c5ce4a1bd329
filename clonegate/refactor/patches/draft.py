"""A patch in the making: splices, imports and new members, none of them applied yet."""

from collections import defaultdict
from collections.abc import Hashable

from clonegate.java.facts.declared import Member, MethodFacts
from clonegate.java.rewriting.files import JavaFile, Splice
from clonegate.java.rewriting.layout import Style, style_of
from clonegate.java.rewriting.members import end_of_member, is_alone_under_a_heading, removal, start_of_members
from clonegate.records.patches import PatchAction
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.homes import Home
from clonegate.refactor.patches.sources import Sources


class Draft:
    def __init__(self, sources: Sources, like: JavaFile) -> None:
        self.sources, self.project = sources, sources.project
        self.like = like  # lends a new file its header and its style
        self.action: PatchAction = "call"
        self.summary = ""
        self.helper = ""  # the name of the method that it writes, if any
        self.home: Home | None = None  # of that method
        self.flaws: tuple[str, ...] = ()
        self.imports: dict[str, set[tuple[str, bool]]] = defaultdict(set)  # each a name, and whether it is static
        self.maybe_unused: set[Member] = set()
        self.carried: dict[Member, str] = {}  # constants and helpers that go with the code, with their new names
        self.new_class: Home | None = None
        self.new_class_is_public = False
        self.new_fields = self.new_methods = ""
        self._splices: dict[str, list[Splice]] = defaultdict(list)
        self._erasures: dict[str, list[Splice]] = defaultdict(list)
        self._claims: dict[tuple[str, str], Hashable] = {}

    @property
    def paths(self) -> list[str]:
        """Of the existing files that it changes."""
        return sorted({*self._splices, *self._erasures})

    def edit(self, path: str, *splices: Splice) -> None:
        self.sources.writable(path)
        self._splices[path] += [splice for splice in splices if splice not in self._splices[path]]

    def erase(self, path: str, splice: Splice) -> None:
        """Unlike an edit, this makes any edit inside it needless."""
        self.sources.writable(path)
        self._erasures[path].append(splice)

    def delete(self, method: MethodFacts) -> None:
        file = self.sources.file(method.path)
        self.erase(method.path, removal(file, method))
        if is_alone_under_a_heading(file, method):
            self.flaws += (f"the comment above `{method.name}` is left with nothing below it",)

    def splices(self, path: str) -> list[Splice]:
        erasures = sorted(set(self._erasures[path]))
        kept = [each for each in self._splices[path] if not any(_lies_in(each, erased) for erased in erasures)]
        ordered: list[Splice] = []
        for splice in sorted([*kept, *erasures], key=lambda splice: splice[:2]):
            last = ordered[-1] if ordered else None
            if last is None or splice.start >= last.end:
                ordered.append(splice)
            elif last in erasures and not last.text and (not splice.text or splice.start == splice.end):
                ordered[-1] = Splice(last.start, max(last.end, splice.end), splice.text)  # they share a blank line
            else:
                raise Refusal(Failed.KIND, f"two changes to {path} would overlap")
        return ordered

    def claim(self, path: str, name: str, key: Hashable) -> None:
        """A simple name can mean only one thing in a file."""
        if self._claims.setdefault((path, name), key) != key:
            raise Refusal(Failed.NAME, f"`{name}` would have to mean two things in {path}")

    def layout_in(self, home: Home) -> tuple[str, Style]:
        """The indentation of its members, and its style."""
        if home.facts is None:
            return style_of(self.like).step, style_of(self.like)
        file = self.sources.file(home.path)
        members = (each for each in (*home.facts.methods, *home.facts.fields) if file.starts_line(each.start_byte))
        first = next(members, None)
        outer = file.indent_at(home.facts.end_byte - 1)
        return file.indent_at(first.start_byte) if first else outer + style_of(file).step, style_of(file)

    def add_method(self, home: Home, text: str, after: int | None) -> None:
        if home.facts is None:
            self.new_class, self.new_methods = home, f"\n{text}{self.new_methods}"
            return
        at = self._checked(home, end_of_member(self.sources.file(home.path), home.facts, after))
        self.sources.writable(home.path)
        self._splices[home.path].insert(0, Splice(at, at, f"\n{text}"))  # above the helpers that it calls

    def add_constant(self, home: Home, text: str) -> None:
        if home.facts is None:
            self.new_fields += text
            return
        file = self.sources.file(home.path)
        at = self._checked(home, start_of_members(file, home.facts))
        is_first = not any(field.static and field.end_byte <= at for field in home.facts.fields)
        if is_first and file.ends_line(at):
            self.edit(home.path, Splice(at, at, f"\n{text}"))
        else:
            self.edit(home.path, Splice(at, at, f"{text}\n" if is_first else text))

    def _checked(self, home: Home, offset: int | None) -> int:
        if offset is None:
            raise Refusal(Failed.FILE, f"`{home.name}` has no line of its own for a new member")
        return offset


def _lies_in(splice: Splice, erased: Splice) -> bool:
    if splice.start == splice.end:
        return erased.start < splice.start < erased.end and not splice.text.startswith("\n")
    return erased.start <= splice.start and splice.end <= erased.end
