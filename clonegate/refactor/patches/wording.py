"""The sentence that says what a patch does."""

from collections.abc import Sequence

from clonegate.java.facts.declared import Visibility
from clonegate.java.rewriting.atoms import Kind
from clonegate.refactor.patches.callers import Fate
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.homes import Home
from clonegate.refactor.patches.matching import Template
from clonegate.refactor.patches.sources import Site

_LONGEST_VALUE = 30


def of_call(target: Site, visibility: Visibility, static: bool, callers: Sequence[Site], fates: Sequence[Fate]) -> str:
    level: str = "package-private" if visibility == "package" else visibility
    changes = [level] * (visibility != target.method.visibility)
    changes += ["static"] * (static != target.method.static)
    opening = f"make {target.label} {' and '.join(changes)}, and call it" if changes else f"call {target.label}"
    if len(callers) > 1:
        return f"{opening} in place of its {len(callers)} copies"
    if fates[0] == "deleted":
        return f"{opening} instead of {callers[0].label}, which is deleted"
    replaced = "its body" if callers[0].stretch.whole else _lines(callers[0])
    return f"{opening} from {callers[0].label}, in place of {replaced}"


def of_extraction(draft: Draft, template: Template, home: Home, name: str, fates: Sequence[Fate]) -> str:
    sites = template.sites
    where = f"`{home.name}`" if home.facts else f"a new class `{home.name}`"
    modules = draft.project.modules
    module = modules.source_set(home.path).module
    if module.name and any(modules.source_set(site.method.path).module != module for site in sites):
        where += f" in module {module.name}"
    both = "both" if len(sites) == 2 else f"all {len(sites)}"
    if draft.action != "extract":
        ending = f"and delete {both} copies" if set(fates) == {"deleted"} else f"and call it from {both} classes"
        moved = f"`{sites[-1].method.name}`" + ("" if name == sites[-1].method.name else f", as `{name}`,")
        return (
            f"pull {moved} up into {where}, {ending}"
            if draft.action == "pull-up"
            else f"move {moved} to {where}, {ending}"
        )
    shared = "the body" if sites[0].stretch.whole else _lines(sites[0])
    values = [
        _brief(slot.atoms[0].simple_name if slot.atoms[0].kind is Kind.NAME else slot.atoms[0].text)
        for slot in template.values
    ]
    listed = f"{', '.join(values[:-1])} and {values[-1]}" if len(values) > 1 else "".join(values)
    passing = f", passing {listed} here" if values else ""
    return f"extract {shared} of {sites[0].label} as `{name}` in {where}, and call it from {both}{passing}"


def _lines(site: Site) -> str:
    first, last = site.stretch.atoms[0].line, site.stretch.atoms[-1].line
    return f"lines {first}-{last}" if last > first else f"line {first}"


def _brief(text: str) -> str:
    return f"`{text}`" if len(text) <= _LONGEST_VALUE and "\n" not in text and "`" not in text else "a long value"
