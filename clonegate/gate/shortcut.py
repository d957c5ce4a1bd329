"""Changes that need no index. Deciding this imports neither numpy nor the parser."""

from collections.abc import Sequence

from clonegate.config import Settings
from clonegate.gate.change import Change
from clonegate.git import FileChange, Repository
from clonegate.installation import command
from clonegate.java.source import MAX_FILE_BYTES, decode, have_same_tokens, may_hold_marker, reason_to_skip
from clonegate.parallel import batches_of
from clonegate.scope import is_left_out
from clonegate.snapshot.blobs import Blobs

FILES_AT_ONCE = 200


def reason_to_check_nothing(repository: Repository, change: Change, settings: Settings) -> str | None:
    written = change.written_java_files
    files = [file for file in written if not is_left_out(file.path, settings)]
    if change.is_staged and not change.files and _is_index_clean(repository, change.parent):
        check = f"{command()} check"
        return f"nothing is staged. Run `{check} --worktree` for the files on disk, `{check} --base REF` for a branch"
    if change.contested:  # a merge can double a method without writing a line
        return None
    if not written:
        is_merge = len(change.files_by_parent) > 1
        return f"no Java file was added or edited{' beyond what the merged branches hold' * is_merge}"
    if not files:
        return "the settings leave out every changed Java file"
    if files[0].old and all(file.old for file in files):
        # Nearly every real edit shows in the first file, so that one is compared alone.
        change.read_ahead()
        batches = [files[:1], *batches_of(files[1:], FILES_AT_ONCE)]
        if all(_keep_their_tokens(change.head.blobs, batch, settings.encoding) for batch in batches):
            return "only comments and layout changed"
    return None


def _is_index_clean(repository: Repository, parent: str) -> bool:
    """A change lists no new mode, symbolic link or submodule, so git is asked."""
    return repository.attempt("diff-index", "--cached", "--quiet", "--ita-invisible-in-index", parent, "--") is not None


def _keep_their_tokens(source: Blobs, files: Sequence[FileChange], encoding: str) -> bool:
    blobs = [blob for file in files for blob in (file.old, file.new) if blob]
    sizes = source.sizes(blobs)
    if any(sizes.get(blob, MAX_FILE_BYTES + 1) > MAX_FILE_BYTES for blob in blobs):
        return False
    contents = source.read(blobs)
    for old, new in zip(contents[::2], contents[1::2], strict=True):
        old_text, new_text = decode(old, encoding), decode(new, encoding)
        # Some comments do matter: those that silence a method or mark a file as generated.
        if may_hold_marker(new) or reason_to_skip(new, new_text) or not have_same_tokens(old_text, new_text):
            return False
    return True
