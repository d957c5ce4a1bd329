"""Puts a call in the place of a copy: in its body or, if the copy can go, wherever it was called."""

from collections.abc import Hashable
from typing import Literal, NamedTuple

from clonegate.java.facts.declared import MethodFacts, Place, TypeFacts, Visibility
from clonegate.java.rewriting.atoms import Local
from clonegate.java.rewriting.files import Splice
from clonegate.java.rewriting.layout import Text, argument_text, guard_replacement, renamed, replacement
from clonegate.java.rewriting.mentions import Reference, hides_class, links_to, names_a_class, references_to
from clonegate.java.roles import PRIMITIVES
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.frameworks import acts_as_written
from clonegate.refactor.patches.functions import Function
from clonegate.refactor.patches.homes import Home, object_for
from clonegate.refactor.patches.meanings import Meaning
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.spelling import Speller
from clonegate.refactor.patches.start_up import is_quiet
from clonegate.refactor.patches.templates import Slot, Template
from clonegate.refactor.patches.words import may_be_of_a_library

Fate = Literal["deleted", "delegates"]


class Passed(NamedTuple):
    """One parameter of the method that is called."""

    locals: tuple[Local | None, ...]  # what each site passes; None where that is a value
    position: int = 0  # of that value in the code
    function: Function | None = None

    @classmethod
    def of(cls, slot: Slot) -> "Passed":
        return cls(tuple(atom.local for atom in slot.atoms), slot.positions[0], slot.function)


class Callee(NamedTuple):
    home: Home
    name: str
    static: bool
    visibility: Visibility
    parameters: tuple[Passed, ...]
    varargs: bool
    result: Hashable  # the key of its type
    throws: frozenset[object]
    overloaded: bool  # so that only arguments of exactly its parameters' types are sure to choose it
    method: MethodFacts | None = None  # if it exists already


def replace(draft: Draft, template: Template, at: int, callee: Callee) -> Fate:
    site = template.sites[at]
    redirects = _redirects(draft, template, at, callee)
    if redirects is not None:
        draft.edit(site.method.path, *redirects)
        draft.delete(site.method)
        return "deleted"
    arguments = [_argument(site, at, passed) for passed in callee.parameters]
    is_bare = site.is_whole_method and all(passed.locals[at] for passed in callee.parameters)
    if is_bare and site.method.visibility == "private":
        draft.flaws += (f"the private {site.label} stays, and only forwards its arguments",)
    if site.outcome.form == "guard":
        called = _called(draft, callee, site.place, None, ".")
        draft.erase(site.method.path, guard_replacement(site.stretch, called, arguments))
        return "delegates"
    until = site.stretch.end_of_return if _can_return_at_once(template, at, callee) else None
    opening = ("return " if until else _receiving(site)) + _called(draft, callee, site.place, None, ".")
    draft.erase(site.method.path, replacement(site.stretch, opening, arguments, until))
    return "delegates"


def _can_return_at_once(template: Template, at: int, callee: Callee) -> bool:
    """Without the variable, which may have converted the result or settled a type argument."""
    site = template.sites[at]
    if site.outcome.type == site.method.return_type:
        return True
    is_generic = template.is_generic or bool(callee.method and callee.method.type_parameters)
    return not is_generic and callee.result == template.scopes[at].type_key(site.outcome.type)


def _argument(site: Site, at: int, passed: Passed) -> Text:
    if local := passed.locals[at]:
        return Text(local.name, "", "    ")
    written = argument_text(site.stretch, passed.position)
    if passed.function is None:
        return written
    names = [column[at].name for column in passed.function.parameters]
    return written._replace(text=f"{names[0] if len(names) == 1 else '(' + ', '.join(names) + ')'} -> {written.text}")


def _receiving(site: Site) -> str:
    form, written, result = site.outcome
    if result is None:
        return "return " if form == "return" else ""
    return f"{'final ' if result.final else ''}{written} {result.name} = " if form == "declare" else f"{result.name} = "


def _called(draft: Draft, callee: Callee, place: Place, deleted: MethodFacts | None, separator: str) -> str:
    """The callee's name at a place, qualified if it has to be."""
    project, home = draft.project, callee.home
    owner = project.files.type_at(place)
    assert owner is not None
    is_heritable = not (callee.static and home.facts and home.facts.kind == "interface")
    for around in owner.enclosing if home.facts else ():
        inherits = is_heritable and home.facts in project.hierarchy.ancestors(around)
        namesakes = [
            m for m in project.names.methods_of(around, callee.name).target or () if m not in (deleted, callee.method)
        ]
        own = [each for each in namesakes if each.owner is not home.facts]
        if inherits and callee.visibility != "private" and any(each.takes(len(callee.parameters)) for each in own):
            raise Refusal(Failed.TAKEN, f"`{around.name}` has a method `{callee.name}` of its own")
        if not inherits and around is not home.facts and _may_hide(draft, around, callee):
            break
        has_it = callee.method in (project.names.methods_of(around, callee.name).target or ())
        if around is home.facts or (inherits and (has_it or callee.visibility in ("protected", "public"))):
            if not callee.static and (around is not object_for(project, place, home.facts or around)):
                break
            if separator == "." or (not callee.static and around is owner):
                return callee.name if separator == "." else f"this::{callee.name}"
        if namesakes or around is home.facts or inherits:
            break
    if not callee.static:
        raise Refusal(Failed.TAKEN, f"`{callee.name}` cannot be called on the right object from `{owner.name}`")
    return f"{_class_name(draft, home, owner)}{separator}{callee.name}"


def _may_hide(draft: Draft, around: TypeFacts, callee: Callee) -> bool:
    """By a method that it inherits from a library."""
    is_likely = callee.method is not None or may_be_of_a_library(callee.name)
    return is_likely and bool(draft.project.hierarchy.external_ancestors(around))


def _class_name(draft: Draft, home: Home, user: TypeFacts) -> str:
    top = home.facts.enclosing[-1] if home.facts else None
    name = home.name.partition(".")[0]
    qualified = f"{home.package}.{name}" if home.package else name
    if hiding := next((each for each in home.name.split(".") if hides_class(draft.sources.file(user.path), each)), ""):
        raise Refusal(Failed.NAME, f"`{hiding}` also means something else in `{user.name}`")
    if home.facts and top is user.enclosing[-1]:
        return home.facts.name if any(each in user.enclosing for each in home.facts.enclosing[:2]) else home.name
    if draft.project.names.field(name, user.inside).target:
        raise Refusal(Failed.NAME, f"`{name}` is a field of `{user.name}`")
    if top is None and name in draft.sources.file(user.path).tokens:
        raise Refusal(Failed.NAME, f"`{name}` already means something else in `{user.name}`")
    if top or home.package != user.package:
        speller = Speller(draft, Home.of(user), [user.path, home.path])
        speller.import_type(name, Meaning("type", top or qualified, type=top, name=qualified))
    return home.name


def _redirects(draft: Draft, template: Template, at: int, callee: Callee) -> list[Splice] | None:
    """None unless the copy can be deleted: it is private, all its callers are known, and each can be redirected."""
    site, sources = template.sites[at], draft.sources
    method, parameters = site.method, site.stretch.code.parameters
    passed = [each.locals[at] for each in callee.parameters]
    if not site.is_whole_method or method.visibility != "private" or not acts_as_written(sources, method):
        return None
    if callee.overloaded or None in passed or callee.throws != template.scopes[at].thrown_key(method.throws):
        return None
    if not set(passed) <= set(parameters) or callee.result != template.scopes[at].type_key(method.return_type):
        return None
    order = [parameters.index(local) for local in passed if local]
    is_in_order = order == list(range(len(parameters)))
    if callee.varargs != any(local.type.endswith("...") for local in parameters) or (
        callee.varargs and not is_in_order
    ):
        return None
    if links_to(site.stretch.file, method.name) and not (callee.name == method.name and not callee.static):
        return None
    if sources.is_named_indirectly(method):
        return None
    try:
        uses = [use for use in references_to(site.stretch.file, method.name) if _is_use(draft, use, method)]
        outside = [use for use in uses if not method.holds((method.path, use.start))]
        return [
            splice for use in outside for splice in _redirect(draft, site, use, callee, None if is_in_order else order)
        ]
    except Refusal:
        return None


def _is_use(draft: Draft, use: Reference, method: MethodFacts) -> bool:
    """Refuses a use that may or may not be one of this method."""
    names, place = draft.project.names, (method.path, use.start)
    if use.arguments is not None and not method.takes(len(use.arguments)):
        return False
    if use.qualifier in ("", "this"):
        answer = names.methods(method.name, place)
    elif names_a_class(draft.sources.file(method.path), use.qualifier) and not names.field(use.qualifier, place).target:
        owner = names.type(use.qualifier, place).target
        if owner is not method.owner:
            return False
        answer = names.methods_of(method.owner, method.name)
    else:
        raise Refusal(Failed.TARGET, "")
    fitting = [m for m in answer.target or () if use.arguments is None or m.takes(len(use.arguments))]
    if method not in fitting:
        return False
    is_unbound = use.qualifier not in ("", "this") and not method.static
    if len(fitting) > 1 or not use.plain or is_unbound or (use.qualifier == "this" and not method.owner.holds(place)):
        raise Refusal(Failed.TARGET, "")
    return True


def _redirect(draft: Draft, site: Site, use: Reference, callee: Callee, order: list[int] | None) -> list[Splice]:
    file, place = site.stretch.file, (site.method.path, use.start)
    user = draft.project.files.type_at(place)
    if user is not site.owner:  # its call was what initialized the copy's class
        is_inside = user is not None and site.owner in user.enclosing and object_for(draft.project, place, site.owner)
        if not (
            is_inside
            or (user and callee.static and callee.visibility != "protected" and is_quiet(draft.sources, site.owner))
        ):
            raise Refusal(Failed.START_UP, "")
    called = _called(draft, callee, place, site.method, "::" if use.arguments is None else ".")
    kept = "this." if use.qualifier == "this" and use.arguments is not None and not callee.static else ""
    splices = [renamed(file, use.start, use.end, kept + called)]
    if order is None:
        return splices
    arguments = use.arguments or ()
    effects = [at for at, each in enumerate(arguments) if not (each.literal or each.name)]
    is_sure = not effects or (len(effects) == 1 and effects[0] in order and not any(each.name for each in arguments))
    dropped = (pair for at, pair in enumerate(zip(arguments, site.method.parameters, strict=False)) if at not in order)
    may_unbox = any(parameter.type in PRIMITIVES and not argument.literal for argument, parameter in dropped)
    if not arguments or not is_sure or may_unbox:
        raise Refusal(Failed.TARGET, "")
    texts = [file.written(arguments[at].start, arguments[at].end) for at in order]
    return [*splices, Splice(arguments[0].start, arguments[-1].end, ", ".join(texts))]
