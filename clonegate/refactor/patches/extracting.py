"""Writes the shared code once, as a new method of a given class, and has every site call it."""

from collections.abc import Sequence

from clonegate.java.facts.declared import VISIBILITIES, FieldFacts, MethodFacts, Visibility
from clonegate.java.rewriting.atoms import Kind, Local
from clonegate.java.rewriting.layout import (
    Style,
    Text,
    has_mixed_indentation,
    method_text,
    rewritten,
    with_value_after_return,
)
from clonegate.java.rewriting.members import (
    has_final_parameters,
    parameter_annotations,
    parameter_texts,
    type_parameters_of,
)
from clonegate.java.rewriting.mentions import references_to
from clonegate.refactor.patches import wording
from clonegate.refactor.patches.callers import Callee, Fate, Passed, replace
from clonegate.refactor.patches.calling import make_helpers_static, note_twins
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.exceptions import thrown_by_helper
from clonegate.refactor.patches.frameworks import acts_as_written
from clonegate.refactor.patches.headings import as_implementation, lines_above
from clonegate.refactor.patches.homes import Home, is_visible, object_for, require_reachable, visibility_for
from clonegate.refactor.patches.local_names import neutral_names
from clonegate.refactor.patches.new_methods import can_be_inherited, implemented_by, require_free_name
from clonegate.refactor.patches.parameter_names import parameter_names
from clonegate.refactor.patches.selections import require_same_members
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.spelling import Speller, require_one_object
from clonegate.refactor.patches.start_up import can_be_used_from
from clonegate.refactor.patches.templates import Name, Slot, Template

MOST_PARAMETERS = 6


def extract(draft: Draft, template: Template, home: Home, name: str) -> None:
    helper = _Helper(draft, template, home, name, template.sites)
    fates = helper.write()
    note_twins(draft, template)
    if not template.values and all(site.is_whole_method for site in template.sites) and "deleted" not in fates:
        draft.flaws += ("the copies stay, and only forward to one more method",)
    is_above = home.facts is not None and home.facts not in template.owners and not helper.static
    is_above = is_above and all(home.facts not in owner.enclosing for owner in template.owners)
    draft.helper, draft.home = name, home
    draft.action = "extract" if not helper.moves_whole else "pull-up" if is_above else "move"
    draft.summary = wording.of_extraction(draft, template, home, name, fates)


class _Helper:
    def __init__(self, draft: Draft, template: Template, home: Home, name: str, leaving: Sequence[Site]) -> None:
        self.draft, self.template, self.home, self.name = draft, template, home, name
        self.leaving = leaving  # all the code that the patch takes away: this, and what calls it
        sites, project = template.sites, draft.project
        self.at = _best_written(template, home)
        self.site, self.scope = sites[self.at], template.scopes[self.at]
        self.renamed = neutral_names(template, self.at)
        self.speller = Speller(draft, home, [site.method.path for site in sites])
        self.moves_whole = template.in_one_order() and home.facts not in template.owners
        has_object = all(home.facts and object_for(project, s.place, home.facts) and not s.method.static for s in sites)
        self.static = not has_object
        self.inherited = self.moves_whole and has_object and can_be_inherited(draft, template, home, name)

    def write(self) -> list[Fate]:
        draft, template, home = self.draft, self.template, self.home
        self._require_suitable_home()
        slots = self._ordered_slots()
        names = {slot: each.name for slot, each in parameter_names(template, self.at).items()}
        parameters, passed = self._parameters(slots, names)
        visibility = self._visibility()
        overloaded = require_free_name(draft, template, home, self.name, parameters, visibility, self.inherited)
        draft.carried.update({site.method: self.name for site in template.sites if self.moves_whole})
        replacements = {at: self._used(slot, names[slot]) for slot in slots if slot in names for at in slot.positions}
        spelled = {name.position: text for name in template.names if (text := self._spelled(name))}
        variables = {*names.values(), *(self._name_of(column[self.at]) for column in template.locals)}
        if hidden := variables.intersection(
            text for at, text in spelled.items() if not self.site.stretch.atoms[at].is_method
        ):
            raise Refusal(Failed.NAME, f"`{min(hidden)}` is both a variable and a constant")
        replacements |= spelled
        thrown, thrown_in = thrown_by_helper(template, self.at)
        throws = [self.speller.types(name, thrown_in) for name in thrown]
        is_its_successor = self.site.is_whole_method and not self.renamed and all(s.atoms[self.at].local for s in slots)
        above = lines_above(self.speller, template, self.at, self._keeps_its_heading(), is_its_successor)
        if declared := self.inherited and home.facts and implemented_by(draft, template, home.facts):
            above = as_implementation(draft, self.site, declared, home, above)
        opening, body = self._opening(visibility), self._body(replacements)
        text = method_text(above, opening, parameters, throws, body, *self._layout())
        draft.flaws += ("its indentation mixes tabs and spaces",) * has_mixed_indentation(text)
        last = max((site.method.start_byte for site in template.sites if site.method.path == home.path), default=None)
        draft.add_method(home, text, last)
        draft.new_class_is_public |= visibility == "public"
        varargs = any("..." in parameter for parameter in parameters)
        keys = thrown_in.thrown_key(thrown)
        result = self.scope.type_key(self.site.outcome.type)
        callee = Callee(home, self.name, self.static, visibility, passed, varargs, result, keys, overloaded)
        return self._replace_sites(callee)

    def _used(self, slot: Slot, name: str) -> str:
        if slot.function is None:
            return name
        arguments = (self._name_of(column[self.at]) for column in slot.function.parameters)
        return f"{name}.{slot.function.method}({', '.join(arguments)})"

    def _name_of(self, local: Local) -> str:
        return self.renamed.get(local, local.name)

    def _replace_sites(self, callee: Callee) -> list[Fate]:
        if not (self.inherited or self._serves_only_moved_code()):
            return [replace(self.draft, self.template, at, callee) for at in range(len(self.template.sites))]
        for site in self.template.sites:
            self.draft.delete(site.method)
        return ["deleted"] * len(self.template.sites)

    def _require_suitable_home(self) -> None:
        home, template = self.home, self.template
        if home.facts and home.facts.kind in ("interface", "annotation"):
            raise Refusal(Failed.REACH, f"`{home.name}` is an interface, which is given no helper")
        if self.static and len(template.owners) > 1 and template.needs_instance:
            used = template.instance_name or "its type variables"
            raise Refusal(Failed.INSTANCE, f"the code uses `{used}`, and so needs an object of each class")
        if template.is_generic and template.lambdas:
            raise Refusal(Failed.TYPES, "the types of a lambda would have to be inferred")
        if self.static and not home.takes_static_methods:
            raise Refusal(Failed.REACH, f"`{home.name}` is an inner class, which cannot hold a static helper")
        for site in template.sites:
            require_reachable(self.draft.sources, home, site)
        if home.facts:
            require_one_object(template, home.facts)
        require_same_members(self.draft.sources, template, home)
        if self.static and home.facts is self.site.owner:
            make_helpers_static(self.draft, template, self.at)

    def _ordered_slots(self) -> list[Slot]:
        def place(slot: Slot) -> tuple[int, int]:
            local = slot.atoms[self.at].local
            return (2 if local.type.endswith("...") else 0, local.start) if local else (1, slot.positions[0])

        most = max(MOST_PARAMETERS, len(self.site.method.parameters) + 1 if self.site.stretch.whole else 0)
        if len(self.template.slots) > most:
            raise Refusal(Failed.TOO_MANY_VALUES, f"a helper would need {len(self.template.slots)} parameters")
        return sorted(self.template.slots, key=place)

    def _parameters(self, slots: list[Slot], names: dict[Slot, str]) -> tuple[list[str], tuple[Passed, ...]]:
        code, sites = self.site.stretch.code, self.template.sites
        if self._keeps_its_heading():
            for written in (*(p.type for p in code.parameters), *parameter_annotations(code.file, self.site.method)):
                self.speller.types(written, self.scope)
            columns = zip(*(site.stretch.code.parameters for site in sites), strict=True)
            return parameter_texts(code), tuple(map(Passed, columns))
        final = "final " if has_final_parameters(code) else ""
        parameters = []
        for slot in slots:
            local, written = slot.atoms[self.at].local, self.speller.slot_type(slot, self.at, self.scope)
            if not all(atom.local and atom.local.type.endswith("...") for atom in slot.atoms):
                written = written.replace("...", "[]")
            name = self._name_of(local) if local else names[slot]
            parameters.append(f"{'' if local in self.site.stretch.assigned else final}{written} {name}")
        return parameters, tuple(map(Passed.of, slots))

    def _keeps_its_heading(self) -> bool:
        return self.moves_whole and acts_as_written(self.draft.sources, self.site.method)

    def _visibility(self) -> Visibility:
        if self.inherited:
            return self.site.method.visibility
        if self._serves_only_moved_code():
            return "private"
        needed = (visibility_for(self.draft.project, self.home, site, not self.static) for site in self.template.sites)
        return max(needed, key=VISIBILITIES.index)

    def _serves_only_moved_code(self) -> bool:
        if self.leaving is self.template.sites:
            return False
        for method in (site.method for site in self.template.sites):
            stretches = [site.stretch for site in self.leaving if site.method.path == method.path]
            uses = references_to(self.draft.sources.file(method.path), method.name)
            if not all(any(stretch.start <= use.start < stretch.end for stretch in stretches) for use in uses):
                return False
            if method.visibility != "private" or self.draft.sources.is_named_indirectly(method):
                return False
        return True

    def _spelled(self, name: Name) -> str | None:
        atom, project = name.atoms[self.at], self.draft.project
        if atom.kind is Kind.LITERAL:
            return None
        if not name.twins:
            return self.speller.name(atom, name.meanings[self.at], self.scope)
        if self.home.facts is self.site.owner:
            return (
                None
                if atom.qualifier != "this" or not self.static
                else self.speller.qualified(atom, name.twins[self.at])
            )
        twin = name.twins[self.at]
        in_sight = (each for each in name.twins if each.static and is_visible(project, each, self.home))
        shared = next((each for each in in_sight if can_be_used_from(self.draft.sources, each, self.home.facts)), None)
        if shared and atom.kind is not Kind.LABEL and twin not in self.draft.carried:
            return self.speller.qualified(atom, shared)
        if isinstance(twin, FieldFacts):
            return self.speller.carry_constant(twin)
        return self._carried(name, twin)

    def _carried(self, name: Name, twin: MethodFacts) -> str:
        """A helper of the code goes with it."""
        if twin not in self.draft.carried and name.helper:
            helper = _Helper(self.draft, name.helper, self.home, twin.name, [*self.leaving, *name.helper.sites])
            helper.static |= self.static
            helper.write()
        if twin not in self.draft.carried or "::" in name.atoms[self.at].text:
            raise Refusal(Failed.CALLS, f"`{twin.name}` cannot be moved to `{self.home.name}`")
        return self.draft.carried[twin]

    def _layout(self) -> tuple[str, Style]:
        """In a file of mixed habits, it has those of the method that it comes from."""
        indent, style = self.draft.layout_in(self.home)
        code = self.site.stretch.code
        if self.home.path == code.file.path:
            style = style._replace(brace_on_own_line=code.file.starts_line(code.atoms[0].start))
        return indent, style

    def _opening(self, visibility: Visibility) -> str:
        is_generic = self.template.is_generic or self._keeps_its_heading()
        variables = type_parameters_of(self.site.stretch.code) if is_generic else ""
        words = [visibility if visibility != "package" else "", "static" if self.static else ""]
        words += ["final"] if self.inherited and "final" in self.site.method.modifiers else []
        words += [self.speller.types(variables, self.scope), self.speller.types(self.site.outcome.type, self.scope)]
        return " ".join([*filter(None, words), self.name])

    def _body(self, replacements: dict[int, str]) -> list[Text]:
        stretch, result = self.site.stretch, self.site.outcome.result
        replacements = replacements | {at: atom.text for at, atom in enumerate(stretch.atoms) if atom.kind is Kind.EXIT}
        variables = ((at, atom.local) for at, atom in enumerate(stretch.atoms) if atom.local in self.renamed)
        replacements |= {at: self.renamed[local] for at, local in variables if local}
        if stretch.ends_in_result:
            last = max(at for at, atom in enumerate(stretch.atoms) if atom.start == stretch.last_start)
            replacements = {**replacements, last: "return"}
        body = [
            rewritten(stretch, replacements, [site.stretch for site in self.template.sites if site is not self.site])
        ]
        if self.site.outcome.form == "guard":
            return [*body, Text("return false;", "", body[0].step)]
        if result and not stretch.ends_in_result:
            return [*body, Text(f"return {self._name_of(result)};", "", body[0].step)]
        return [with_value_after_return(body[0])] if stretch.ends_in_result else body


def _best_written(template: Template, home: Home) -> int:
    """The site whose text becomes the helper's: one that needs its result, in the home if possible, and the older."""
    sites = template.sites

    def rank(at: int) -> tuple[bool, ...]:
        site = sites[at]
        return site.owner is not home.facts, site.outcome.type == "void", not site.is_whole_method, at == 0

    at = min(range(len(sites)), key=rank)
    if sites[at].outcome.type == "void" and any(site.outcome.type != "void" for site in sites):
        raise Refusal(Failed.LOGIC, "only one of them needs a result")
    return at
