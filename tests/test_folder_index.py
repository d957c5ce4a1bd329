import os
import time

import pytest
from samples import CHECKSUM, RETRY, WRAP
from workspace import java_class

from clonegate.config import Settings
from clonegate.index import folders as disk
from clonegate.index.folders import index_sources
from clonegate.snapshot.sources import Sources

LONG_AGO = 1_500_000_000


def write(file, members, settled=True):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(java_class(file.stem, members))
    if settled:
        os.utime(file, (LONG_AGO, LONG_AGO))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write(tmp_path / "plain/Text.java", WRAP)
    write(tmp_path / "plain/a/Cards.java", CHECKSUM)
    return tmp_path / "plain"


@pytest.fixture
def reindex(monkeypatch):
    """Indexes a folder, and gives its methods by path and the files that were read."""
    read = []
    monkeypatch.setattr(disk, "blob_id", lambda content, real=disk.blob_id: read.append(content) or real(content))

    def run(folder):
        read.clear()
        index = index_sources(Sources.at([folder]), Settings()).index
        methods = {method.path: method.name for method in map(index.method, range(len(index)))}
        return methods, sum(content.startswith(b"package") for content in read)

    return run


def test_only_changed_files_are_read_again(folder, reindex):
    assert reindex(folder) == ({"Text.java": "wrap", "a/Cards.java": "passesLuhn"}, 2)
    assert reindex(folder) == ({"Text.java": "wrap", "a/Cards.java": "passesLuhn"}, 0)
    write(folder / "Text.java", RETRY)
    assert reindex(folder) == ({"Text.java": "withRetries", "a/Cards.java": "passesLuhn"}, 1)
    (folder / "a").rename(folder / "b")
    assert reindex(folder) == ({"Text.java": "withRetries", "b/Cards.java": "passesLuhn"}, 1)
    (folder / "Text.java").unlink()
    assert reindex(folder) == ({"b/Cards.java": "passesLuhn"}, 0)


def test_a_file_saved_just_now_is_not_trusted_to_be_unchanged(folder, reindex, monkeypatch):
    write(folder / "Text.java", WRAP, settled=False)
    monkeypatch.setattr(time, "time_ns", lambda: (folder / "Text.java").stat().st_mtime_ns)
    reindex(folder)
    assert reindex(folder)[1] == 1


@pytest.mark.parametrize("pattern", ["*.segment", "*.listing"])
def test_a_damaged_cache_is_rebuilt(folder, reindex, pattern):
    before = reindex(folder)
    [file] = (folder.parent / "cache").rglob(pattern)
    file.write_bytes(file.read_bytes()[:-20])
    assert reindex(folder) == before


def test_many_folders_in_use_all_stay_cached_and_unused_ones_make_room(folder, reindex):
    folders = [folder.parent / f"pool{number}" for number in range(disk.MOST_CACHED_FOLDERS + 2)]
    for each in folders:
        write(each / "Text.java", WRAP)
        reindex(each)
    assert [reindex(each)[1] for each in folders] == [0] * len(folders)
    caches = folder.parent / "cache/clonegate/folders"
    for cache in caches.iterdir():
        os.utime(cache, (LONG_AGO, LONG_AGO))
    reindex(folder)
    assert len(list(caches.iterdir())) == disk.MOST_CACHED_FOLDERS
