"""Deletes an override that only repeats the method which it overrides."""

from clonegate.java.rewriting.members import documentation_of
from clonegate.refactor.patches import lombok
from clonegate.refactor.patches.calling import keep_comments, note_twins
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.frameworks import acts_as_written, are_inert
from clonegate.refactor.patches.homes import Home
from clonegate.refactor.patches.selections import require_same_members
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.spelling import require_one_object
from clonegate.refactor.patches.templates import Template


def inherit(draft: Draft, template: Template, at: int) -> None:
    target = template.sites[at]
    copies = [site for site in template.sites if site is not target]
    is_one_heading = template.in_one_order() and template.declares_one_list_of_exceptions
    if not is_one_heading or not all(_can_go(draft, site, target) for site in copies):
        raise Refusal(Failed.TARGET, f"{copies[0].label} cannot inherit {target.label} in its place")
    require_one_object(template, target.owner)
    require_same_members(draft.sources, template, Home.of(target.owner))
    for site in copies:
        draft.delete(site.method)
    keep_comments(draft, template, at, copies)
    note_twins(draft, template)
    draft.action = "pull-up"
    deleted = (
        f"{copies[0].label}, which only repeats" if len(copies) == 1 else f"the {len(copies)} overrides that repeat"
    )
    draft.summary = f"delete {deleted} the inherited {target.label}"


def _can_go(draft: Draft, copy: Site, target: Site) -> bool:
    method, above = copy.method, target.method
    if (method.name, method.modifiers) != (above.name, above.modifiers) or above.deprecated:
        return False
    if method.static or method.visibility == "private" or method.type_parameters != above.type_parameters:
        return False
    # An annotation on a class, such as `@Transactional`, acts on the methods that this very class declares.
    if not all(acts_as_written(draft.sources, each) and are_inert(each.owner.annotations) for each in (method, above)):
        return False
    own, inherited = (documentation_of(site.stretch.file, site.method).split() for site in (copy, target))
    if own and inherited and own != inherited and "{@inheritDoc}" not in own:
        return False
    return _would_inherit(draft, copy, target) and not draft.sources.is_named_indirectly(method)


def _would_inherit(draft: Draft, copy: Site, target: Site) -> bool:
    """Nothing between them, or beside them, has a method that would take the override's place."""
    hierarchy, name = draft.project.hierarchy, copy.method.name
    lineage = hierarchy.ancestors(copy.owner)
    if copy.owner.kind != "class" or target.owner not in lineage or lombok.may_generate(copy.owner, name):
        return False
    between = [each for each in lineage if each not in hierarchy.lineage(target.owner)]
    if any(lombok.may_generate(each, name) or name in (m.name for m in each.methods) for each in between):
        return False
    if copy.method.visibility != "public" and any(
        each.package != target.owner.package for each in (copy.owner, *between)
    ):
        return False
    return set(hierarchy.external_ancestors(copy.owner)) <= set(hierarchy.external_ancestors(target.owner)) - {""}
