"""Whether a class can be given a method without changing what any other call or class means."""

import re
from collections.abc import Hashable, Sequence

from clonegate.java.facts.declared import MethodFacts, TypeFacts, Visibility
from clonegate.java.rewriting.mentions import references_to
from clonegate.project.jdk import OBJECT_METHODS
from clonegate.refactor.patches import lombok
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.frameworks import acts_as_written, are_inert
from clonegate.refactor.patches.homes import Home
from clonegate.refactor.patches.meanings import Scope
from clonegate.refactor.patches.templates import Template
from clonegate.refactor.patches.words import may_be_of_a_library

_PROPERTY = r"(?:get|is|set)[A-Z].*"


def require_free_name(
    draft: Draft, template: Template, home: Home, name: str, parameters: Sequence[str], visibility: Visibility,
    inherited: bool,
) -> bool:  # fmt: skip
    """Gives whether the name is then overloaded."""
    project, facts, taken = draft.project, home.facts, Refusal(Failed.TAKEN, f"`{home.name}` has a `{name}` already")
    draft.claim(home.path, f"{name}()", template)
    if name in OBJECT_METHODS or any(name == each.atoms[0].text and not each.twins for each in template.names):
        raise taken
    if facts is None:
        if draft.sources.would_hide_a_type(home.name, home.package, template.sites[0].method.path):
            raise Refusal(Failed.NAME, f"`{home.name}` already means something else in package `{home.package}`")
        return False
    declared = implemented_by(draft, template, facts) if inherited else None
    overloads = [each for each in project.names.methods_of(facts, name).target or () if each is not declared]
    varargs = any("..." in parameter for parameter in parameters)
    if any(varargs or each.takes(len(parameters)) or draft.sources.is_referred_to(each) for each in overloads):
        raise taken
    if any(lombok.may_generate(each, name) for each in project.hierarchy.lineage(facts)):
        raise taken
    for use in references_to(draft.sources.file(home.path), name):  # it would hide an imported or an outer method
        found = project.names.methods(name, (home.path, use.start)).target
        is_further_in = found and facts in found[0].owner.enclosing
        if facts.holds((home.path, use.start)) and not (use.qualifier or overloads or declared or is_further_in):
            raise taken
    own = (site for site in template.sites if site.method.name == name and site.method.visibility == "private")
    is_own = template.in_one_order() and any(facts in project.hierarchy.ancestors(site.owner) for site in own)
    if project.hierarchy.external_ancestors(facts) and may_be_of_a_library(name) and not is_own:
        raise Refusal(Failed.TAKEN, f"`{home.name}` may inherit a `{name}` from a library")
    if visibility != "private" and not declared:
        _require_no_heir_with(draft, template, facts, name, inherited)
    return bool(overloads)


def _require_no_heir_with(draft: Draft, template: Template, home: TypeFacts, name: str, inherited: bool) -> None:
    known = [site.owner for site in template.sites if site.method.name == name]
    for heir in draft.sources.heirs_that_use(name, home):
        had_it = inherited and any(each in known for each in draft.project.hierarchy.ancestors(heir))
        if heir not in known and not had_it:
            raise Refusal(Failed.TAKEN, f"`{heir.name}` would inherit `{name}`, and has that name already")
    for site in template.sites:
        inherits = site.owner not in known and home in draft.project.hierarchy.ancestors(site.owner)
        if inherits and name in site.stretch.file.tokens:
            raise Refusal(Failed.TAKEN, f"`{site.owner.name}` would inherit `{name}`, and has that name already")


def can_be_inherited(draft: Draft, template: Template, home: Home, name: str) -> bool:
    """Whether methods that others may call can all be deleted, in favour of one in their superclass."""
    project, methods = draft.project, [site.method for site in template.sites]
    if home.facts is None or project.hierarchy.external_ancestors(home.facts) or name in OBJECT_METHODS:
        return False
    if {(each.name, each.visibility) for each in methods} != {(name, methods[0].visibility)}:
        return False
    if not template.declares_one_list_of_exceptions:
        return False
    above_home, declared = project.hierarchy.ancestors(home.facts), implemented_by(draft, template, home.facts)
    for method in methods:
        lineage = project.hierarchy.ancestors(method.owner)
        in_the_way = [above for above in lineage if above.kind == "class" or above in above_home]
        if home.facts not in lineage or any(
            _may_clash(each, method) for above in in_the_way for each in above.methods if each is not declared
        ):
            return False
        # An annotation on a class, such as `@Transactional`, acts on the methods that this very class declares.
        if not (
            acts_as_written(draft.sources, method) and are_inert(method.owner.annotations + home.facts.annotations)
        ):
            return False
        between = [method.owner, *lineage[: lineage.index(home.facts)]]
        if method.visibility == "private" or (
            method.visibility != "public" and any(each.package != home.package for each in between)
        ):
            return False
        if draft.sources.is_named_indirectly(method):
            return False
    return _changes_no_other_class(draft, template, home.facts, name, declared)


def implemented_by(draft: Draft, template: Template, home: TypeFacts) -> MethodFacts | None:
    """The abstract method of a superclass that has the very heading of the copies."""
    scope, method = template.scopes[0], template.sites[0].method
    for each in draft.project.names.methods_of(home, method.name).target or ():
        there = Scope(draft.project, each.place)
        is_plain = not (each.has_body or each.type_parameters or each.deprecated) and are_inert(each.annotations)
        if is_plain and "native" not in each.modifiers and _heading(each, there) == _heading(method, scope):
            return each
    return None


def _heading(method: MethodFacts, scope: Scope) -> Hashable:
    types = (method.return_type, *(parameter.type for parameter in method.parameters))
    return method.visibility, tuple(map(scope.type_key, types)), scope.thrown_key(method.throws)


def _may_clash(other: MethodFacts, method: MethodFacts) -> bool:
    return other.name == method.name and other.takes(len(method.parameters))


def _changes_no_other_class(
    draft: Draft, template: Template, home: TypeFacts, name: str, declared: MethodFacts | None
) -> bool:
    """Other subclasses gain the method too: it must not displace a default method, nor become a property."""
    hierarchy = draft.project.hierarchy
    heirs = hierarchy.subtypes(home) if draft.sources.searching else []
    if heirs is None:
        return False
    others = [each for each in heirs if set(hierarchy.lineage(each)).isdisjoint(template.owners)]
    method = template.sites[0].method
    if declared:  # each has an implementation already, which stays in force if it is a class's
        interfaces = (above for each in others for above in hierarchy.ancestors(each) if above.kind == "interface")
        has_default = any(each.name == name and each.has_body for above in interfaces for each in above.methods)
        is_unknown = any(map(hierarchy.external_ancestors, others))
        return not (has_default or is_unknown or (others and "final" in method.modifiers))
    is_property = re.fullmatch(_PROPERTY, name) and len(method.parameters) == name.startswith("set")
    if is_property and method.visibility == "public" and (others or "abstract" not in home.modifiers):
        return False
    return not any(
        hierarchy.external_ancestors(each) or draft.project.names.methods_of(each, name).target for each in others
    )
