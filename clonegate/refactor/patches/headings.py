"""The comments and annotations that go above a new method."""

from contextlib import suppress

from clonegate.java.facts.declared import MethodFacts
from clonegate.java.rewriting.imports import linked_names
from clonegate.java.rewriting.layout import Text, text_at
from clonegate.java.rewriting.members import (
    annotations_of,
    documentation_of,
)
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.homes import Home
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.spelling import Speller
from clonegate.refactor.patches.templates import Template


def lines_above(speller: Speller, template: Template, at: int, moves_whole: bool, is_successor: bool) -> list[Text]:
    """Javadoc goes with a method that moves, or that the helper succeeds. What silences warnings always does."""
    file, method = template.sites[at].stretch.file, template.sites[at].method
    texts = _documentation(speller, template, at) if moves_whole else []
    if is_successor and not moves_whole and method.visibility == "private":
        texts = _documentation(speller, template, at, only=True)
    for name, written in annotations_of(file, method).items():
        if name == "SuppressWarnings" or (moves_whole and name not in ("Override", "SafeVarargs")):
            speller.types(name, template.scopes[at])
            texts.append(text_at(file, method.start_byte, written))
    return texts


def as_implementation(draft: Draft, site: Site, declared: MethodFacts, home: Home, above: list[Text]) -> list[Text]:
    """It overrides the abstract method of a type above, or takes the place and the Javadoc of its home's."""
    if declared.owner is not home.facts:
        return [*above, Text("@Override", "", "    ")] if "Override" in site.method.annotations else above
    file = draft.sources.file(declared.path)
    documentation = documentation_of(file, declared)
    if documentation and above and above[0].text.startswith("/"):
        raise Refusal(Failed.TAKEN, f"`{declared.name}` has Javadoc both in `{home.name}` and below it")
    draft.delete(declared)
    return [text_at(file, declared.start_byte, documentation), *above] if documentation else above


def _documentation(speller: Speller, template: Template, preferred: int, only: bool = False) -> list[Text]:
    for at in (preferred, *range(0 if only else len(template.sites))):
        site, scope = template.sites[at], template.scopes[at]
        documentation = documentation_of(site.stretch.file, site.method)
        if not documentation or "@inheritDoc" in documentation:
            continue
        for name in sorted(linked_names(documentation)):
            if name[0].isupper() and scope.type(name).name:
                with suppress(Refusal):  # a link that leads nowhere harms no one
                    speller.types(name, scope)
        return [text_at(site.stretch.file, site.method.start_byte, documentation)]
    return []
