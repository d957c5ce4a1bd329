"""What a reviewer would hold against a patch that is safe. Each is a clause that `fix` can print."""

import re
from collections.abc import Iterator
from itertools import islice

from clonegate.java.facts.declared import FieldFacts, MethodFacts, TypeFacts
from clonegate.java.rewriting.atoms import Kind
from clonegate.java.rewriting.layout import have_other_comments
from clonegate.java.rewriting.members import documentation_of
from clonegate.refactor.patches.exceptions import doubtful_exception
from clonegate.refactor.patches.local_names import one_sided_parameter
from clonegate.refactor.patches.parameter_names import parameter_names
from clonegate.refactor.patches.sources import Site
from clonegate.refactor.patches.templates import Slot, Template
from clonegate.refactor.patches.words import are_contrasted, words_in

# A helper must spare more atoms than its heading and its calls cost. The more so if it is a part of a method, which
# has no name yet, and if it ties classes together that had nothing to do with each other.
_LEAST_BODY, _LEAST_BLOCK, _LEAST_BETWEEN_CLASSES, _FOR_EACH_PARAMETER = 12, 22, 30, 3
_PLAIN_GAIN = 20
_MOST_PARAMETERS, _MOST_VALUES = 4, 2
_MOST_HANDED_OUT = 4
_ON_PURPOSE = r"(?i)\b(?:copied|copy of|duplicat|dependenc)"
_SAMPLES = r"(?i)(?:^|[/_-])(?:examples?|samples?|demos?|tutorials?)[/_-].*src/|(?:Example|Demo)\.java"


def reason_not_to_extract(template: Template, has_near_home: bool) -> str | None:
    """Where a helper would leave the code worse than the duplicate."""
    if template.in_one_order():
        return None
    if _gain(template, has_near_home) < 0:
        return "a helper for the part that they share would hardly make them shorter"
    if not has_near_home and template.lambdas and len(template.values) + template.lambdas > _MOST_HANDED_OUT:
        return "a helper outside their classes would have to be handed too much of them"
    return None


def flaws_of_helper(template: Template, has_near_home: bool) -> Iterator[str]:
    """Wherever it goes, and whatever its name."""
    yield from _flaws_of_sharing(template)
    if template.in_one_order():
        return
    sites, count, at = template.sites, len(template.slots), len(template.sites) - 1
    is_whole = all(site.stretch.whole for site in sites)
    if template.is_partial:
        yield "a part of the code stays repeated"
    if template.lambdas:
        yield "the helper takes a lambda"
    if own := next(filter(_is_state, template.values), None) if len(template.owners) > 1 else None:
        yield f"each class hands its own `{own.atoms[at].simple_name}` to the helper"
    if _gain(template, has_near_home) < _PLAIN_GAIN:
        yield "the helper makes them only a little shorter"
    if len({site.outcome.type == "void" for site in sites}) > 1:
        yield "only one of them needs the helper's result"
    most = max(_MOST_PARAMETERS, is_whole * (len(sites[0].method.parameters) + 1))
    if count > most:
        yield f"the helper takes {count} parameters"
    elif len(template.values) > _MOST_VALUES:
        yield f"each caller has to pass {len(template.values)} values"
    if unsure := next((each for each in parameter_names(template, at).values() if not each.evident), None):
        yield f"the name of the parameter `{unsure.name}` is a guess"
    elif local := one_sided_parameter(template, at):
        yield f"the name of the parameter `{local.name}` may not suit every caller"
    if not is_whole and (
        local := next((each for each in sites[at].stretch.inputs if each in sites[at].stretch.assigned), None)
    ):
        yield f"the helper assigns its parameter `{local.name}`"
    if thrown := doubtful_exception(template, at):
        yield f"the helper declares `{thrown}`, though the sources do not show whether it is thrown"


def flaws_of_call(template: Template, at: int) -> Iterator[str]:
    target, others = template.sites[at], [site for site in template.sites if site is not template.sites[at]]
    yield from _flaws_of_sharing(template, target.owner)
    for site in others:
        is_most = 2 * len(site.stretch.atoms) >= len(site.stretch.code.atoms)
        is_sibling = is_most and site.owner is target.owner and not template.values
        if is_sibling and are_contrasted([words_in(site.method.name), words_in(target.method.name)]):
            yield f"{target.label} is named for another case than {site.label}"
        caller, called = (each.owner.enclosing[-1] for each in (site, target))
        if caller is not called and target.stretch.file.offsets_of(caller.name):
            yield f"`{caller.name}` and `{called.name}` would each use the other"


def lacks_the_usual_javadoc(site: Site) -> bool:
    """That most public methods of its class have."""
    file = site.stretch.file
    public = [each for each in site.owner.methods if each.visibility == "public" and "Override" not in each.annotations]
    documented = sum(bool(documentation_of(file, each)) for each in public)
    return not documentation_of(file, site.method) and 2 * documented > len(public)


def _flaws_of_sharing(template: Template, keeper: TypeFacts | None = None) -> Iterator[str]:
    if have_other_comments([site.stretch for site in template.sites]):
        yield "the copies' comments differ, and only one's are kept"
    if len({owner.path for owner in template.owners}) == 1:
        return
    if any(re.search(_SAMPLES, site.method.path) for site in template.sites):
        yield "sample code is no longer complete in itself"
    if any(re.search(_ON_PURPOSE, documentation_of(site.stretch.file, site.method)) for site in template.sites):
        yield "a comment says that the copy may be there on purpose"
    parts = template.with_helpers()
    twins = [twin for part in parts for name in part.names for twin in name.twins]
    if shown := next((each for each in twins if isinstance(each, MethodFacts) and each.visibility != "private"), None):
        yield f"`{shown.name}` stays in both classes, and one may be unused"
    yield from islice(
        _constants_left(parts, [each for each in twins if isinstance(each, FieldFacts) and each.owner is not keeper]), 1
    )


def _constants_left(parts: list[Template], constants: list[FieldFacts]) -> Iterator[str]:
    for twin in constants:
        own = [site.stretch for part in parts for site in part.sites if site.method.path == twin.path]
        uses = [
            at for stretch in own[:1] for at in stretch.file.offsets_of(twin.name) if not twin.holds((twin.path, at))
        ]
        if own and (twin.visibility != "private" or not all(any(s.start <= at < s.end for s in own) for at in uses)):
            yield f"the constant `{twin.name}` stays in `{twin.owner.name}`, and may drift from the one that is used"


def _gain(template: Template, has_near_home: bool) -> int:
    is_whole = all(site.stretch.whole for site in template.sites)
    least = _LEAST_BODY if is_whole else _LEAST_BLOCK if has_near_home else _LEAST_BETWEEN_CLASSES
    return len(template.sites[0].stretch.atoms) - least - _FOR_EACH_PARAMETER * len(template.slots)


def _is_state(slot: Slot) -> bool:
    """A field, a logger or a service, rather than a constant that says how the copies differ."""
    names = [atom.simple_name for atom in slot.atoms if atom.kind is Kind.NAME]
    return bool(names) and (len(set(names)) < len(names) or not all(map(str.isupper, names)) or "LOG" in names[0])
