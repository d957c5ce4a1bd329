"""The variables that a helper takes over from the copy that it is made of, and whether their names suit the others."""

from clonegate.java.rewriting.atoms import VALUES, Kind, Local
from clonegate.refactor.patches.templates import Template
from clonegate.refactor.patches.words import are_contrasted, camel, common_words, is_usable, words_in


def neutral_names(template: Template, at: int) -> dict[Local, str]:
    """For the locals that each copy names after its own case: `toAddresses` and `ccAddresses` become `addresses`."""
    taken, names = names_in_use(template, at), {}
    enclosed = {atom.local for atom in template.sites[at].stretch.atoms if atom.enclosed}
    for column in () if template.in_one_order() else template.locals:
        lists = [words_in(local.name) for local in column]
        is_about_one_thing = len({words[-1].lower() for words in lists if words}) == 1
        name = camel(common_words(lists)) if is_about_one_thing and are_contrasted(lists) else ""
        if len(name) > 1 and is_usable(name) and name not in taken and column[at] not in enclosed:
            names[column[at]] = name
            taken.add(name)
    return names


def one_sided_parameter(template: Template, at: int) -> Local | None:
    """One whose name would be wrong for what another copy passes, or says nothing."""
    neutral = neutral_names(template, at)
    for slot in template.slots:
        if slot.is_value or (local := slot.atoms[at].local) is None or local in neutral:
            continue
        own, others = words_in(local.name), [words_in(atom.text) for atom in slot.atoms]
        is_one_job = len({site.method.name for site in template.sites}) == 1 and template.sites[at].stretch.whole
        suits_all = (
            is_one_job
            or set(own) <= set(words_in(local.type))
            or all(set(own) <= set(words) or len(camel(words)) < 3 for words in others)
        )
        if not suits_all or (local.origin != "parameter" and (local.name[-1].isdigit() or len(local.name) < 3)):
            return local
    return None


def names_in_use(template: Template, at: int) -> set[str]:
    replaced = {position for slot in template.values for position in slot.positions}
    atoms = template.sites[at].stretch.atoms
    kept = [atom for position, atom in enumerate(atoms) if position not in replaced or atom.local]
    names = {
        atom.text.replace("::", ".").partition(".")[0] for atom in kept if _may_be_hidden(atom.kind, atom.qualifier)
    }
    return names | {column[at].name for column in template.locals}


def _may_be_hidden(kind: Kind, qualifier: str) -> bool:
    return kind in (*VALUES, Kind.LABEL) or bool(qualifier)
