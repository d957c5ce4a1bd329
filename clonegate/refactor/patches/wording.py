"""The sentence that says what a patch does."""

from collections.abc import Sequence

from clonegate.detect.explaining.quoting import listed
from clonegate.java.facts.declared import Visibility
from clonegate.java.rewriting.atoms import Atom, Kind
from clonegate.refactor.patches.callers import Fate
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.homes import Home
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.templates import Template

_LONGEST_VALUE = 30


def of_call(
    draft: Draft, target: Site, visibility: Visibility, static: bool, callers: Sequence[Site], fates: Sequence[Fate]
) -> str:
    level: str = "package-private" if visibility == "package" else visibility
    changes = [level] * (visibility != target.method.visibility)
    changes += ["static"] * (static != target.method.static)
    called = target.label + _in_module(draft, target.method.path, callers)
    opening = f"make {called} {' and '.join(changes)}, and call it" if changes else f"call {called}"
    if len(callers) > 1:
        return f"{opening} in place of its {len(callers)} copies"
    if fates[0] == "deleted":
        return f"{opening} instead of {callers[0].label}, which is deleted"
    replaced = "its body" if callers[0].stretch.whole else _lines(callers[0])
    return f"{opening} from {callers[0].label}, in place of {replaced}"


def of_extraction(draft: Draft, template: Template, home: Home, name: str, fates: Sequence[Fate]) -> str:
    helpers = (each for each in draft.carried if all(each is not site.method for site in template.sites))
    members = dict.fromkeys(f"`{each.name}`" for each in helpers)
    along = f"; move {listed(list(members))} with it" if members else ""
    return _of_helper(draft, template, home, name, fates) + along


def _of_helper(draft: Draft, template: Template, home: Home, name: str, fates: Sequence[Fate]) -> str:
    sites = template.sites
    where = f"`{home.name}`" if home.facts else f"a new class `{home.name}`"
    is_elsewhere = any(site.owner.package != home.package for site in sites) and home.facts is None
    where += f" in package `{home.package}`" if is_elsewhere else ""
    where += _in_module(draft, home.path, sites)
    both = "both" if len(sites) == 2 else f"all {len(sites)}"
    if draft.action != "extract":
        ending = f"and delete {both} copies" if set(fates) == {"deleted"} else f"and call it from {both} classes"
        renamed = list(dict.fromkeys(f"`{site.method.name}`" for site in sites if site.method.name != name))
        if renamed and set(fates) == {"deleted"}:
            ending += f"; change the calls of {listed(renamed)} to `{name}`"
        moved = f"`{sites[-1].method.name}`" + ("" if name == sites[-1].method.name else f", as `{name}`,")
        return (
            f"pull {moved} up into {where}, {ending}"
            if draft.action == "pull-up"
            else f"move {moved} to {where}, {ending}"
        )
    shared = "the body" if sites[0].stretch.whole else _lines(sites[0])
    plain = [slot for slot in template.values if not slot.function]
    own = [_brief(slot.atoms[0]) for slot in plain if len({atom.text for atom in slot.atoms}) == 1]
    differing = [_choices(slot.atoms) for slot in plain if len({atom.text for atom in slot.atoms}) > 1]
    passing = f", each passing its own {listed(own)}" if own else ""
    given = [f"a parameter for {each}" for each in differing]
    given += [f"a lambda for {_choices(slot.atoms)}" for slot in template.slots if slot.function]
    passing += f", with {listed(given)}" if given else ""
    result = sites[0].outcome.result
    giving = f", returning `{result.name}`" if result else ""
    return f"extract {shared} of {sites[0].label} as `{name}` in {where}{giving}, and call it from {both}{passing}"


def _lines(site: Site) -> str:
    first, last = site.stretch.atoms[0].line, site.stretch.atoms[-1].line
    return f"lines {first}-{last}" if last > first else f"line {first}"


def _choices(atoms: Sequence[Atom]) -> str:
    """Of the new copy and the original."""
    own, other = _brief(atoms[0]), _brief(atoms[-1])
    is_quoted = own.startswith("`") and other.startswith("`") and own != other and len(atoms) == 2
    return f"{own} (there {other})" if is_quoted else own


def _brief(atom: Atom) -> str:
    text = atom.simple_name if atom.kind is Kind.NAME else atom.text
    is_plain = len(text) <= _LONGEST_VALUE and "\n" not in text and "`" not in text and text.isprintable()
    return (
        f"`{text}`"
        if is_plain or atom.kind is Kind.NAME
        else f"the {'string' if atom.literal_type else 'expression'} on line {atom.line}"
    )


def _in_module(draft: Draft, path: str, sites: Sequence[Site]) -> str:
    """Nothing, unless some site is in another module."""
    modules = draft.project.modules
    module = modules.source_set(path).module
    is_foreign = any(modules.source_set(site.method.path).module != module for site in sites)
    return f" in module {module.name}" if module.name and is_foreign else ""
