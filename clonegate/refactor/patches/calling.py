"""Calls the method that exists, widened and made static if it has to be."""

import re

from clonegate.java.facts.declared import VISIBILITIES, MethodFacts, Visibility
from clonegate.java.rewriting.files import Splice
from clonegate.java.rewriting.layout import comments_gained, style_of, text_at
from clonegate.java.rewriting.members import documentation_of, with_modifiers
from clonegate.java.rewriting.mentions import names_a_class, references_to
from clonegate.refactor.patches import wording
from clonegate.refactor.patches.callers import Callee, Passed, replace
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.exceptions import allows
from clonegate.refactor.patches.flaws import lacks_the_usual_javadoc
from clonegate.refactor.patches.frameworks import acts_as_written
from clonegate.refactor.patches.homes import Home, object_for, require_reachable, visibility_for
from clonegate.refactor.patches.selections import require_same_members
from clonegate.refactor.patches.sources import Site, label_of
from clonegate.refactor.patches.spelling import require_one_object
from clonegate.refactor.patches.templates import Template


def call(draft: Draft, template: Template, at: int, widest: Visibility) -> None:
    """`widest` limits the widening, not the visibility that the method has already."""
    target, project = template.sites[at], draft.project
    method, home = target.method, Home.of(target.owner)
    others = [other for other in range(len(template.sites)) if other != at]
    parameters = _parameters(template, at)
    _require_callable(draft, template, at)
    callers = [template.sites[other] for other in others]
    for site in callers:
        require_reachable(draft.sources, home, site)
    static = method.static or any(s.method.static or not object_for(project, s.place, target.owner) for s in callers)
    blind = (site for site in callers if not _sees(draft, site, method))
    needed = [visibility_for(project, home, site, not static) for site in blind]
    visibility = max([method.visibility, *needed], key=VISIBILITIES.index)
    if static and template.needs_instance:
        raise Refusal(Failed.TARGET, f"{target.label} uses its own object, which {callers[0].label} does not have")
    if visibility != method.visibility and VISIBILITIES.index(visibility) > VISIBILITIES.index(widest):
        raise Refusal(Failed.TARGET, f"{target.label} is not visible enough")
    require_one_object(template, target.owner)
    require_same_members(draft.sources, template, home)
    overloads = [
        each for each in project.names.methods_of(target.owner, method.name).target or () if each is not method
    ]
    if visibility != method.visibility or static != method.static:
        _require_widenable(draft, template, method, overloads)
        draft.edit(method.path, *with_modifiers(target.stretch.file, method, visibility, static))
        if visibility == "public" and lacks_the_usual_javadoc(target):
            draft.flaws += (f"{target.label} becomes public, and has no Javadoc",)
    if static:
        make_helpers_static(draft, template, at, also=method)
    throws = template.scopes[at].thrown_key(method.throws)
    varargs = any(parameter.type.endswith("...") for parameter in method.parameters)
    result = template.scopes[at].type_key(method.return_type)
    callee = Callee(home, method.name, static, visibility, parameters, varargs, result, throws, bool(overloads), method)
    fates = [replace(draft, template, other, callee) for other in others]
    keep_comments(draft, template, at, [site for site, fate in zip(callers, fates, strict=True) if fate == "deleted"])
    note_twins(draft, template)
    draft.action = "call" if (visibility, static) == (method.visibility, method.static) else "widen"
    draft.summary = wording.of_call(draft, target, visibility, static, callers, fates)


def _sees(draft: Draft, site: Site, method: MethodFacts) -> bool:
    """Not by sharing its package from another module, which sealed jars and class loaders do not allow."""
    project = draft.project
    if method.visibility == "private" or not project.access.to_member(method, site.place):
        return False
    own, other = (project.modules.source_set(path).module for path in (site.method.path, method.path))
    inherits = method.visibility == "protected" and object_for(project, site.place, method.owner) is not None
    return method.visibility == "public" or own == other or inherits


def note_twins(draft: Draft, template: Template) -> None:
    draft.maybe_unused.update(twin for each in template.with_helpers() for name in each.names for twin in name.twins)


def make_helpers_static(draft: Draft, template: Template, at: int, also: MethodFacts | None = None) -> None:
    """The helpers that the code calls use no state, but may not say so."""
    helpers = {each.sites[at].method for each in template.with_helpers()[1:]} | ({also} if also else set())
    for method in sorted((each for each in helpers if not each.static), key=lambda each: each.start_byte):
        file, owner = draft.sources.file(method.path), method.owner
        if method.visibility != "private" or not Home.of(owner).takes_static_methods or owner.kind == "interface":
            raise Refusal(Failed.INSTANCE, f"{label_of(method)} needs an object, and cannot be made static")
        if method is not also:
            draft.edit(method.path, *with_modifiers(file, method, "private", True))
        for use in references_to(file, method.name):
            is_alone = sum(each.name == method.name for each in owner.methods) == 1
            is_own = draft.project.files.type_at((method.path, use.start)) is owner
            if use.qualifier == "this" and is_alone and is_own and use.plain:
                called = method.name if use.arguments is not None else f"{owner.name}::{method.name}"
                draft.edit(method.path, Splice(use.start, use.end, called))
            elif use.qualifier and not _is_another_class(draft, use.qualifier, method, use.start):
                raise Refusal(Failed.INSTANCE, f"{label_of(method)} is used through `{use.qualifier}`")


def _is_another_class(draft: Draft, qualifier: str, method: MethodFacts, offset: int) -> bool:
    is_class = names_a_class(draft.sources.file(method.path), qualifier)
    found = draft.project.names.type(qualifier, (method.path, offset)) if is_class else None
    return found is not None and found.origin != "unknown" and found.target is not method.owner


def _parameters(template: Template, at: int) -> tuple[Passed, ...]:
    target = template.sites[at]
    if not target.stretch.does_all_of_its_method:
        raise Refusal(Failed.TARGET, f"{target.label} does more than the shared code")
    own = target.stretch.code.parameters
    slots = [[slot for slot in template.slots if slot.atoms[at].local is parameter] for parameter in own]
    if template.in_one_order():
        return tuple(map(Passed, zip(*(site.stretch.code.parameters for site in template.sites), strict=True)))
    if any(len(found) != 1 for found in slots) or len(slots) != len(template.slots):
        raise Refusal(Failed.TARGET, f"the parameters of {target.label} do not cover the differences")
    return tuple(Passed.of(slot) for [slot] in slots)


def _require_callable(draft: Draft, template: Template, at: int) -> None:
    target, scope = template.sites[at], template.scopes[at]
    method = target.method
    is_fixed = method.static or not method.modifiers.isdisjoint(("private", "final"))
    if not (is_fixed or "final" in target.owner.modifiers or target.owner.kind == "record"):
        raise Refusal(Failed.TARGET, f"a subclass could override {target.label}")
    if method.deprecated or not acts_as_written(draft.sources, method):
        raise Refusal(Failed.TARGET, f"{target.label} is deprecated, synchronized or annotated")
    for other, site in enumerate(template.sites):
        if site.outcome.form == "guard":
            raise Refusal(Failed.TARGET, f"{site.label} goes on after the shared code")
        gives = template.scopes[other].type_key(site.outcome.type) == scope.type_key(method.return_type)
        if site.outcome.form != "statement" and not gives:
            raise Refusal(Failed.TYPES, "their results have different types")
        if other != at and not all(allows(template, other, thrown, scope) for thrown in method.throws):
            raise Refusal(Failed.EXCEPTIONS, f"{target.label} declares an exception that {site.label} may not throw")


def _require_widenable(draft: Draft, template: Template, method: MethodFacts, overloads: list[MethodFacts]) -> None:
    """No call that binds to another method now may bind to this one afterwards, and nothing may override it."""
    count, label = len(method.parameters), label_of(method)
    if method.owner.kind == "interface" or (not method.static and method.visibility != "private"):
        raise Refusal(Failed.TARGET, f"{label} is an instance method that {template.sites[0].label} cannot call")
    if any(each.takes(count) or method.takes(len(each.parameters)) for each in overloads) or (
        overloads and draft.sources.is_referred_to(method)
    ):
        raise Refusal(Failed.NAME, f"other calls could bind to {label} once it is more visible")
    known = [site.owner for site in template.sites if site.method.name == method.name]
    if heirs := [heir for heir in draft.sources.heirs_that_use(method.name, method.owner) if heir not in known]:
        raise Refusal(Failed.NAME, f"`{heirs[0].name}` would inherit {label}, and has that name already")


def keep_comments(draft: Draft, template: Template, at: int, deleted: list[Site]) -> None:
    target = template.sites[at]
    file, start = target.stretch.file, target.method.start_byte
    splices = comments_gained(target.stretch, [site.stretch for site in template.sites if site is not target])
    documented = (site for site in deleted if documentation_of(site.stretch.file, site.method))
    if (copy := next(documented, None)) and not documentation_of(file, target.method) and file.starts_line(start):
        other = template.sites.index(copy)
        names = {column[other].name: column[at].name for column in template.locals}
        text = documentation_of(copy.stretch.file, copy.method)
        text = re.sub(r"(?<=@param )\w+", lambda found: names.get(found[0], found[0]), text)
        laid_out = text_at(copy.stretch.file, copy.method.start_byte, text).at(file.indent_at(start), style_of(file))
        splices.append(Splice(file.line_start(start), file.line_start(start), f"{laid_out}\n"))
    if splices:
        draft.edit(target.method.path, *splices)
