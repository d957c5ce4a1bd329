"""One small program for each way in which a patch could go wrong, and for each way of getting it right.

A case in `fixes/*.txt` starts with `### TITLE` and some settings, and then has its files, each after a line of `---`:

    pair:    the copy and the original; `//<` and `//>` end the first and last lines of a block
    expect:  the action, or `declined` or `flawed` and some words of the reason
    flaws:   `none` if a reviewer should find nothing to change
    name:    what `--name` would give
    run:     expressions whose values must be the same before and after, separated by `|`
    has:     text that the patched files must hold; `lacks` is the opposite
"""

import re
from pathlib import Path
from random import Random

import pytest
from programs import behaviours, modules_in, needs_javac
from projects import java, project_of

from clonegate.java.methods import parse_file
from clonegate.records.methods import Lines
from clonegate.records.parts import Part
from clonegate.records.patches import Declined, Naming, Patch
from clonegate.refactor.patches import drafting, planner, ways
from clonegate.refactor.patches.screening import Bar

MAIN = """package app;
%s
public class Main {
    public static void main(String[] args) {
%s    }

    static void show(java.util.concurrent.Callable<Object> call) {
        try {
            System.out.println(call.call());
        } catch (Throwable thrown) {
            System.out.println(thrown);
        }
    }
}
"""


class Case:
    def __init__(self, text):
        head, *parts = re.split(r"^---(?: (\S+))?\n", text, flags=re.MULTILINE)
        self.title = head.partition("\n")[0]
        self.settings = re.findall(r"^(\w+): (.*)", head, re.MULTILINE)
        self.marked = {}
        for place, source in zip(parts[::2], parts[1::2], strict=True):
            is_file = place and "." in place
            self.marked |= {place: source} if is_file else java(source, root=place or "src/main/java")
        self.modules = modules_in(self.one("modules") or ".")
        self.files = {path: re.sub(r" //[<>]", "", text).encode() for path, text in self.marked.items()}
        packages = {found for text in self.marked.values() for found in re.findall(r"^package (\w+);", text)}
        calls = "".join(f"        show(() -> {call});\n" for call in (self.one("run") or "0").split(" | "))
        imports = "".join(f"import {package}.*;\n" for package in sorted(packages | {"java.util"}))
        root = "app/src/main/java" if "app" in self.modules else "src/main/java"
        self.files[f"{root}/app/Main.java"] = (MAIN % (imports, calls)).encode()

    def all(self, key):
        return [value for name, value in self.settings if name == key]

    def one(self, key):
        return next(iter(self.all(key)), None)

    def members(self):
        parts = []
        for name in self.one("pair").split():
            files = (parse_file(path, content, "utf-8") for path, content in self.files.items() if ".java" in path)
            method = next(each for file in files for each in file.methods if each.qualified_name == name)
            lines = list(enumerate(self.marked[method.path].split("\n"), 1))[method.start_line - 1 : method.end_line]
            starts, ends = ([number for number, line in lines if mark in line] for mark in ("//<", "//>"))
            earlier = sum(part.method == method for part in parts)
            parts.append(Part(method, Lines(starts[earlier], ends[earlier]) if starts else None))
        return parts

    def planned(self):
        project = project_of(self.files)
        with pytest.MonkeyPatch.context() as patched:  # the cases are as small as they can be
            patched.setattr(drafting, "LEAST_ATOMS", 1)
            patched.setattr(drafting, "USUAL_BAR", Bar(0.95, 40))
            patched.setattr(drafting, "bar_for", lambda *_: drafting.USUAL_BAR)
            patched.setattr(ways, "reason_not_to_extract", lambda *_: None)
            owner, _, method = (self.one("name") or "").rpartition(".")
            return planner.plan(project, self.members(), Naming(owner, method))

    def after(self, patch):
        return self.files | {file.path: file.new for file in patch.files}


TEXTS = (file.read_text() for file in sorted(Path(__file__).with_name("fixes").glob("*.txt")))
CASE_TEXTS = [text for whole in TEXTS for text in whole.split("### ")[1:]]
CASES = list(map(Case, CASE_TEXTS))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.title)
def test_the_clone_is_patched_or_declined_as_expected(case):
    result = case.planned()
    action, _, words = case.one("expect").partition(" ")
    if action == "declined":
        assert isinstance(result, Declined), result.diff.decode()
        assert words in result.reason
        return
    assert isinstance(result, Patch), result
    if action == "flawed":
        assert words in "; ".join(result.flaws)
        return
    assert not (case.one("flaws") and result.flaws), result.flaws
    text = "".join(file.new.decode() for file in result.files)
    assert result.action == action, text
    assert [wanted for wanted in case.all("has") if wanted.replace("\\n", "\n") not in text] == [], text
    assert [unwanted for unwanted in case.all("lacks") if unwanted in text] == [], text


@pytest.mark.parametrize("name", ["вычислить", "$", "_1"])
def test_a_name_without_words_is_no_trouble(name):
    results = []
    for text in Random(name).sample(CASE_TEXTS, 80):
        renamed = re.sub(r"\b[fxh]\b", lambda found: name + "$" * "fxh".index(found[0]), text)
        results.append(Case(renamed).planned())
    patches = [result for result in results if isinstance(result, Patch)]
    assert len(patches) > 30 and not any(file.path.endswith("/Utils.java") for each in patches for file in each.files)


@needs_javac
def test_every_patched_program_prints_what_it_did(tmp_path):
    programs = {}
    for case in CASES:
        if case.one("run") and isinstance(patch := case.planned(), Patch):
            programs[case.title, "before"] = case.files, case.modules
            programs[case.title, "after"] = case.after(patch), case.modules
    printed = behaviours(tmp_path, programs)
    assert len(printed) > 100
    changed = {
        title: (before, printed[title, "after"])
        for (title, when), before in printed.items()
        if when == "before" and not (isinstance(before, str) and before == printed[title, "after"])
    }
    assert changed == {}
