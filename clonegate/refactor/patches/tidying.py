"""Turns a draft into the new text of each file, without the members and imports that it leaves unused."""

from clonegate.java.facts.declared import FieldFacts, FileFacts, Import, Member
from clonegate.java.facts.reading import read_facts
from clonegate.java.rewriting.files import JavaFile, Splice
from clonegate.java.rewriting.imports import addition, import_removal, used_names
from clonegate.java.rewriting.members import declares_one, initializer_of, removal
from clonegate.java.rewriting.mentions import links_to, names_a_class, references_to
from clonegate.java.rewriting.new_files import utility_class
from clonegate.project.jdk import has_type
from clonegate.refactor.patches.class_names import description_of
from clonegate.refactor.patches.conditions import Failed, Refusal
from clonegate.refactor.patches.draft import Draft
from clonegate.refactor.patches.sources import members_of


def finished(draft: Draft) -> dict[str, bytes]:
    candidates = _deletable(draft)
    contents = {}
    for path in draft.paths:
        old = draft.sources.file(path)
        file = _spliced(old, draft.splices(path))
        while orphan := _unused_member(file, [member for member in candidates if member.path == path]):
            file = _spliced(file, [removal(file, orphan)])
        contents[path] = _with_imports(old, file, draft.imports[path]).content
    if home := draft.new_class:
        name = f"{'public ' if draft.new_class_is_public else ''}final class {home.name}"
        imports = sorted(draft.imports[home.path])
        members = draft.new_fields, draft.new_methods
        text = utility_class(draft.like, home.package, name, imports, *members, description_of(home.name))
        contents[home.path] = _spliced(JavaFile(home.path, draft.like.encoded(text), draft.like.encoding), []).content
    return contents


def _deletable(draft: Draft) -> list[Member]:
    """With the constants that those constants are made of."""
    members = sorted(draft.maybe_unused, key=lambda member: member.place)
    for member in members:
        if isinstance(member, FieldFacts):
            names = (atom for atom in initializer_of(draft.sources.file(member.path), member) if atom.shape == "")
            parts = (
                draft.project.names.field(atom.text, member.place).target for atom in names if not atom.literal_type
            )
            members += [part for part in parts if part and part.path == member.path and part not in members]
    private = (member for member in members if member.visibility == "private" and member.path in draft.paths)
    return [member for member in private if not draft.sources.is_named_indirectly(member)]


def _unused_member(file: JavaFile, candidates: list[Member]) -> Member | None:
    if not candidates:
        return None
    wanted = set(map(_identity, candidates))
    for member in (member for each in _facts(file).types for member in members_of(each)):
        if _identity(member) not in wanted or links_to(file, member.name):
            continue
        if isinstance(member, FieldFacts):
            uses = file.offsets_of(member.name) if declares_one(file, member) else [-1]
        else:
            references = references_to(file, member.name)
            fitting = (use for use in references if use.arguments is None or member.takes(len(use.arguments)))
            uses = [use.start for use in fitting if not _is_of_another_class(file, use.qualifier, member)]
        if all(member.holds((file.path, offset)) for offset in uses):
            return member
    return None


def _is_of_another_class(file: JavaFile, qualifier: str, member: Member) -> bool:
    return member.owner.name not in qualifier.split(".") and names_a_class(file, qualifier)


def _identity(member: Member) -> tuple[object, ...]:
    return member.owner.nested_name, member.name, None if isinstance(member, FieldFacts) else member.parameters


def _with_imports(old: JavaFile, file: JavaFile, added: set[tuple[str, bool]]) -> JavaFile:
    """An import that was unused before is not this patch's business."""
    facts = _facts(file)
    used = used_names(file, facts)
    orphaned = used_names(old, _facts(old)) - used
    for name, static in sorted(added):
        if name.rpartition(".")[2] in used:
            file = _spliced(file, [addition(file, facts, name, static)])
            facts = _facts(file)
    while orphan := next((each for each in facts.imports if _is_orphan(each, orphaned, used)), None):
        file = _spliced(file, [import_removal(file, orphan)])
        facts = _facts(file)
    return file


def _is_orphan(imported: Import, orphaned: set[str], used: set[str]) -> bool:
    if not imported.wildcard:
        return imported.name.rpartition(".")[2] in orphaned
    served = any(has_type(imported.name, name) for name in orphaned)
    return served and not any(has_type(imported.name, name) for name in used)


def _spliced(file: JavaFile, splices: list[Splice]) -> JavaFile:
    changed = JavaFile(file.path, file.spliced(splices), file.encoding)
    if changed.has_errors:
        raise Refusal(Failed.FILE, f"the patched {file.path} would not parse")
    return changed


def _facts(file: JavaFile) -> FileFacts:
    return read_facts(file.path, file.source.decode())
