"""`clonegate evaluate`."""

import gzip
import json

import pytest
from samples import CHECKSUM, RENAMED_WRAP, RETRY, WRAP
from workspace import Repo, assert_refused

CODE = {"wrap": WRAP, "fold": RENAMED_WRAP, "luhn": CHECKSUM, "retry": RETRY, "prose": "Not Java at all."}
METHODS = "".join(json.dumps({"id": name, "code": code}) + "\n" for name, code in CODE.items())
# Some labels are wrong on purpose, so that every cell of the table is used: 2 found, 2 missed, 1 false alarm.
PAIRS = """a,b,label,type
wrap,fold,1,copy
luhn,luhn,1,copy
wrap,luhn,1,other
wrap,prose,1,other
fold,wrap,0,none
luhn,retry,0,none
"""


@pytest.fixture
def dataset(tmp_path):
    folder = Repo(tmp_path)
    folder.write("methods.jsonl", METHODS)
    folder.write("pairs.csv", PAIRS)
    return folder


def test_figures_overall_and_by_type(dataset):
    report = dataset.json("evaluate", ".")
    ratios = {"precision": 2 / 3, "recall": 1 / 2, "f1": 4 / 7, "false_alarms": 1 / 2}
    assert report["overall"] == pytest.approx({"pairs": 6, "clones": 4, "reported": 3, **ratios})
    assert {name: row["recall"] for name, row in report["types"].items()} == {"copy": 1, "other": 0, "none": None}
    assert report["unparsed"] == ["prose"]


def test_the_table_and_the_notice(dataset):
    done = dataset.run("evaluate", ".")
    assert done.stdout.splitlines()[1].split() == ["all", "6", "4", "3", "0.667", "0.500", "0.571", "0.500"]
    assert "`prose`" in done.stderr


def test_settings_apply_as_in_check(dataset):
    assert dataset.json("evaluate", ".", "--types", "T1")["overall"]["reported"] == 1


def test_gzip_and_files_saved_by_a_spreadsheet(dataset):
    expected = dataset.json("evaluate", ".")
    dataset.write("saved/methods.jsonl.gz", gzip.compress(METHODS.encode()))
    saved = PAIRS.replace("a,b,label", 'A, B,"Label"').replace("\n", "\r\n") + ",,,\r\n"
    dataset.write("saved/pairs.csv", saved.encode("utf-8-sig"))
    assert dataset.json("evaluate", "saved") == expected


def test_a_type_named_all_does_not_replace_the_total(dataset):
    dataset.write("pairs.csv", PAIRS.replace("copy", "all"))
    report = dataset.json("evaluate", ".")
    assert (report["overall"]["pairs"], report["types"]["all"]["pairs"]) == (6, 2)


def test_a_set_without_types_or_methods(dataset):
    dataset.write("pairs.csv", "a,b,label\nprose,prose,1\n")
    report = dataset.json("evaluate", ".")
    assert (report["overall"]["recall"], report["types"]) == (0, {})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("pairs.csv", PAIRS + "\nwrap,nobody,1\n", "line 9 names the unknown method `nobody`"),
        ("pairs.csv", "a,b,label\nwrap,fold,maybe\n", "line 2 has the label `maybe`"),
        ("pairs.csv", PAIRS.replace(",", ";"), "comma-separated"),
        ("pairs.csv", "", "header"),
        ("methods.jsonl", METHODS + '{"id": "bare"}\n', "line 6"),
        ("methods.jsonl", METHODS + '{"id": "wrap", "code": ""}\n', "repeats the id `wrap`"),
        ("methods.jsonl.gz", gzip.compress(METHODS.encode())[:50], "cannot read"),
    ],
    ids=["unknown method", "label", "semicolons", "empty", "no code", "repeated id", "cut gzip"],
)
def test_bad_datasets(dataset, name, content, cause):
    dataset.write(name, content)
    assert_refused(dataset.run("evaluate", "."), name, cause)


def test_a_folder_without_a_dataset(dataset):
    assert_refused(dataset.run("evaluate", "absent"), "no methods.jsonl")
