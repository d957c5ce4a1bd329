"""Findings of one class that all repeat methods of one other class, gathered to be told and accepted as one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256

from clonegate.detect.explain import explain
from clonegate.detect.explaining.classes import class_differences
from clonegate.detect.pipeline import Detector
from clonegate.project.project import Project
from clonegate.records.clones import Explanation, Match
from clonegate.records.methods import Method
from clonegate.records.verdict import CopiedClass, Finding, JavaClass
from clonegate.refactor.wording import plain_merge

LEAST_METHODS = 3  # or two, if they are at least half of the original's

Holder = tuple[str, str]  # a path, and the name of a class in it
Copies = list[tuple[Finding, Match]]


def copied_classes(findings: Sequence[Finding], detector: Detector, project: Project) -> Iterator[CopiedClass]:
    by_file: dict[tuple[str, bool], list[Finding]] = defaultdict(list)
    for finding in findings:
        if not finding.is_note:
            by_file[finding.method.path, finding.counted].append(finding)
    for left in by_file.values():
        while copies := next((c for c in _candidates(left) if _is_a_class(c, detector)), None):
            is_advised = any(finding.details().is_advised for finding, _ in copies)
            yield _copied_class(copies, detector, project if is_advised else None)
            gathered = {finding.method for finding, _ in copies}
            left[:] = [finding for finding in left if finding.method not in gathered]


def _holders(method: Method, match: Method) -> tuple[Holder, Holder]:
    """Nested classes go with the class around them, unless that holds both sides."""
    names = [each.owner if method.path == match.path else each.owner.partition(".")[0] for each in (method, match)]
    return (method.path, names[0]), (match.path, names[1])


def _candidates(findings: Sequence[Finding]) -> list[Copies]:
    """For each class that holds a best match, the findings that have any match in it. The largest come first."""
    bests = Counter(_holders(finding.method, finding.best.method) for finding in findings)
    copies: dict[tuple[Holder, Holder], dict[Method, tuple[Finding, Match]]] = defaultdict(dict)
    for finding in findings:
        for match in finding.matches:
            holders = _holders(finding.method, match.method)
            if holders in bests and holders[0] != holders[1]:
                copies[holders].setdefault(finding.method, (finding, match))
    ranked = sorted(copies, key=lambda holders: (-len(copies[holders]), -bests[holders], holders))
    return [list(copies[holders].values()) for holders in ranked]


def _is_a_class(copies: Copies, detector: Detector) -> bool:
    originals = list({match.method for _, match in copies})
    if len(originals) >= LEAST_METHODS:
        return True
    return len(originals) == 2 and _class_of(originals, detector).methods <= 4


def _class_of(methods: Sequence[Method], detector: Detector) -> JavaClass:
    """The innermost that holds them all. The methods of its nested classes count only if one of these is such."""
    path, name = methods[0].path, methods[0].owner
    while not all(f"{method.owner}.".startswith(f"{name}.") for method in methods) and name:
        name = name.rpartition(".")[0]
    file = detector.index.listing.find(path)
    is_nested = any(method.owner != name for method in methods)
    in_file = detector.index.methods_in(file) if file is not None else []
    declared = [each for each in in_file if each.owner == name or (is_nested and each.owner.startswith(f"{name}."))]
    outermost = [each for each in declared if not any(_encloses(other, each) for other in declared)]
    own = (each for each in outermost if each.kind in ("method", "constructor"))
    return JavaClass(path, name, len({*own, *methods}))


def _encloses(method: Method, other: Method) -> bool:
    return method.start_byte < other.start_byte < method.end_byte


def _copied_class(copies: Copies, detector: Detector, project: Project | None) -> CopiedClass:
    from clonegate.refactor.class_advice import class_advice  # slow to import, and most findings make no class

    findings, matches = tuple(finding for finding, _ in copies), tuple(match for _, match in copies)
    copy = _class_of([finding.method for finding in findings], detector)
    original = _class_of([match.method for match in matches], detector)
    identity = "\0".join(("class", copy.path, copy.name, original.path, original.name))
    explained = [(finding.method, _explanation(finding, match, detector, project)) for finding, match in copies]
    patches = {each.method: each.advice for each, match in copies if each.is_fixable and match is each.best}
    pairs = [(finding.method, match) for finding, match in copies]
    advice, patched = class_advice(project, pairs, patches) if project else (plain_merge(original.name), ())
    return CopiedClass(
        id=sha256(identity.encode("utf-8", "surrogateescape")).hexdigest()[:8],
        copy=copy,
        original=original,
        findings=findings,
        originals=matches,
        differs=class_differences(explained),
        advice=advice,
        fixable=tuple(finding for finding in findings if finding.method in patched),
    )


def _explanation(finding: Finding, match: Match, detector: Detector, project: Project | None) -> Explanation:
    if match is finding.best:
        return finding.explanation
    return explain(detector.model.lexicon, finding.method, match.method, match.block and match.block.spans, project)
