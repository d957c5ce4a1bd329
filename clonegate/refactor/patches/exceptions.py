"""The checked exceptions of shared code. What it throws is not known, but what each site allows it to throw is."""

from collections.abc import Hashable

from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.meanings import Scope
from clonegate.refactor.patches.templates import Template
from clonegate.refactor.patches.throwing import thrown_within


def allows(template: Template, at: int, thrown: str, scope: Scope) -> bool:
    """Whether a call that throws this compiles at a site."""
    site, own, key = template.sites[at], template.scopes[at], scope.type(thrown).key
    if scope.is_unchecked(thrown):
        return True
    for handler in site.stretch.handlers:
        if not handler.rethrows and _covers(own.type(handler.type).key, key):
            return True
    return any(_covers(own.type(declared).key, key) for declared in site.method.throws)


def thrown_by_helper(template: Template, preferred: int) -> tuple[list[str], Scope]:
    """The code compiles at every site, so it throws no more than the strictest of them allows."""
    if _throws_nothing(template, preferred):
        return [], template.scopes[preferred]
    choices = []
    for at, (site, scope) in enumerate(zip(template.sites, template.scopes, strict=True)):
        caught = [handler.type for handler in site.stretch.handlers]
        allowed = list(dict.fromkeys([*caught, *site.method.throws]))
        if not site.stretch.whole:
            allowed = [name for name in allowed if not scope.is_unchecked(name)]
            allowed = [name for name in allowed if name in ("Exception", "Throwable")][-1:] or allowed
        if all(allows(template, other, name, scope) for other in range(len(template.sites)) for name in allowed):
            choices.append((len(allowed), at != preferred, allowed, scope))
    if not choices:
        raise Refusal(Failed.EXCEPTIONS, "no list of checked exceptions is known to suit both")
    thrown, scope = min(choices, key=lambda choice: (choice[2] == ["Throwable"], *choice[:2]))[2:]
    if "Throwable" in thrown and all("Throwable" not in site.method.throws for site in template.sites):
        raise Refusal(Failed.EXCEPTIONS, "a helper would have to declare `throws Throwable`")
    return thrown, scope


def doubtful_exception(template: Template, at: int) -> str | None:
    """One that a helper for a block would declare only because its callers allow it."""
    if template.sites[at].stretch.whole:
        return None
    try:
        declared = [name.rpartition(".")[2] for name in thrown_by_helper(template, at)[0]]
    except Refusal:
        return None
    found = thrown_within(template.sites[at], template.scopes[at]) if declared else []
    known = {name for names in found for name in names or ()}
    return next((name for name in declared if name not in known), None)


def _throws_nothing(template: Template, at: int) -> bool:
    """A whole method keeps what it declares, since a caller may catch that."""
    site = template.sites[at]
    if any(each.stretch.whole for each in template.sites) or not (site.stretch.handlers or site.method.throws):
        return False
    return all(names == [] for names in thrown_within(site, template.scopes[at]))


def _covers(handled: Hashable, thrown: Hashable) -> bool:
    is_exception = not str(thrown).endswith(("Throwable", "Error"))
    return handled in (thrown, "java.lang.Throwable") or (handled == "java.lang.Exception" and is_exception)
