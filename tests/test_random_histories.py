"""Whatever git did before, a warm cache and a cold one give the same report."""

import random
from collections import Counter

import pytest
from in_process import cache_files, report_of, without_cache
from invented import invented_classes
from samples import CHECKSUM, EDITED_WRAP, OVERDUE, RETRY, REWRITTEN_OVERDUE, WRAP
from workspace import java_class

from clonegate import arrayfile
from clonegate.index import compaction, store
from clonegate.index import indexer as cache
from clonegate.index.segment import Segment

METHODS = (WRAP, EDITED_WRAP, CHECKSUM, RETRY, OVERDUE, REWRITTEN_OVERDUE)
FOLDERS = ("src/main/java", "src/main/java/gen", "lib", "src/test/java")
BRANCHES = ("main", "one", "two")
STEPS = 30


def new_path(chance):
    return f"{chance.choice(FOLDERS)}/File{chance.randrange(8)}.java"


def write(repo, chance, files):
    for _ in range(chance.randint(1, 3)):  # few distinct contents, so that one blob often stands at several paths
        repo.write(new_path(chance), java_class("Any", *chance.sample(METHODS, chance.randint(1, 2))))


def edit(repo, chance, files):
    file = chance.choice(files)
    file.write_text(file.read_text().replace("        return ", f"        log({chance.random()});\n        return ", 1))


def move(repo, chance, files):
    file = chance.choice(files)
    content = file.read_bytes()
    file.unlink()
    repo.write(new_path(chance), content)


def delete(repo, chance, files):
    chance.choice(files).unlink()


def switch(repo, chance, files):
    repo.git("switch", "--quiet", chance.choice(BRANCHES))


def reset(repo, chance, files):
    repo.git("reset", "--quiet", "--hard", f"HEAD~{chance.randint(1, 3)}", check=False)


def merge(repo, chance, files):
    repo.git("merge", "--no-commit", "--no-ff", "--strategy-option=theirs", chance.choice(BRANCHES), check=False)


def mark_generated(repo, chance, files):
    repo.write(".gitattributes", chance.choice(["", "**/gen/** linguist-generated\n", "lib/* linguist-generated\n"]))


def configure(repo, chance, files):
    repo.write(".clonegate.toml", chance.choice(["", 'exclude = ["lib/"]\n', 'tests = "skip"\n']))


ACTIONS = (write, edit, edit, move, delete, switch, switch, reset, merge, merge, mark_generated, configure)


@pytest.fixture
def calls(monkeypatch):
    """Shrinks every threshold to the size of this repository, and counts the uses of what lies behind them."""
    monkeypatch.setattr(compaction, "MOST_SEGMENTS", 3)
    monkeypatch.setattr(compaction, "LEAST_SPARE_WEIGHT", 8000)
    monkeypatch.setattr(cache, "MOST_PATCHED_FILES", 5)
    monkeypatch.setattr(arrayfile, "ALWAYS_VERIFIED_BYTES", 8000)
    counts = Counter()

    def count(owner, name, label):
        original = getattr(owner, name)

        def counted(*arguments):
            result = original(*arguments)
            counts[label(result)] += 1
            return result

        monkeypatch.setattr(owner, name, counted)

    count(compaction, "smallest_run", lambda run: "merged" if run else "left")
    count(Segment, "subset", lambda _: "dropped")
    count(cache.Indexer, "_base_near", lambda result: "drifted" if result[1] else "exact")
    return counts


@pytest.mark.parametrize("seed", range(2))
def test_a_warm_cache_and_a_cold_one_agree(project, calls, seed):
    chance = random.Random(seed)
    for branch in BRANCHES[1:]:
        project.git("branch", branch)
    for step in range(STEPS):
        actions = [chance.choice(ACTIONS), chance.choice((write, edit))]
        for action in actions:
            files = sorted(project.root.rglob("*.java"))
            (action if files else write)(project, chance, files)
        project.stage()
        command = chance.choice([["check"]] * 4 + [["scan"], ["check", "--base", chance.choice(BRANCHES)]])
        warm = report_of(project, *command)
        with without_cache(project):
            assert report_of(project, *command) == warm, (step, actions, command)
        calls["found"] += bool(warm.get("findings"))
        project.commit()
    assert all(calls[event] for event in ("merged", "dropped", "drifted", "found")), calls


def test_a_large_tree_is_kept_in_several_segments_that_level_off(repo, monkeypatch):
    monkeypatch.setattr(compaction, "FULL_WEIGHT", 4000)
    monkeypatch.setattr(compaction, "LEAST_SPARE_WEIGHT", 2000)
    monkeypatch.setattr(store, "BATCH_BYTES", 1)
    classes, chance, sizes = invented_classes(24), random.Random(0), []
    repo.commit(**classes)
    for step in range(80):
        name = chance.choice(sorted(classes))
        repo.stage(**{name: f"int step = {step};{classes[name]}"})
        report_of(repo, "index")
        sizes.append([file.stat().st_size for file in cache_files(repo, "*.segment")])
    assert len(sizes[0]) > 2 and max(map(max, sizes)) < 1.5 * max(sizes[0])
    assert max(map(sum, sizes[50:])) < 1.1 * max(map(sum, sizes[:50]))
    repo.commit()
    repo.stage(Copy=classes["Dock0"])
    warm = report_of(repo, "check")
    with without_cache(repo):
        assert warm["findings"] and report_of(repo, "check") == warm
