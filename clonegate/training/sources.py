"""The source releases that the default model is made from."""

import tarfile
from pathlib import Path

from clonegate.errors import ClonegateError


def find_release(name: str, folder: Path) -> Path:
    """An archive `<name>.tar.*` or a folder `<name>`."""
    for path in (*sorted(folder.glob(f"{name}.tar*")), folder / name):
        if path.exists():
            return path
    raise ClonegateError(f"there is no {name} in {folder}", "Put there the releases that docs/research/model.md names")


def java_files(release: Path) -> dict[str, bytes]:
    """Contents by path from the top of the release."""
    if release.is_dir():
        return {file.relative_to(release).as_posix(): file.read_bytes() for file in release.rglob("*.java")}
    try:
        with tarfile.open(release) as archive:
            members = ((member.name, archive.extractfile(member)) for member in archive if member.isfile())
            return {name.removeprefix("./"): file.read() for name, file in members if file and name.endswith(".java")}
    except (tarfile.TarError, EOFError) as error:
        raise ClonegateError(f"cannot read {release}: {error}", "Download it again") from None
