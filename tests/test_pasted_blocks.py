"""Copies that land inside another method."""

import subprocess
import sys
from pathlib import Path

import pytest
from samples import CHECKSUM, renamed
from workspace import java_class, path_of

BLOCK = """\
        Map<String, Integer> totals = new TreeMap<>();
        for (String row : rows) {
            int comma = row.indexOf(',');
            if (comma < 0 || row.startsWith("#")) {
                continue;
            }
            String key = row.substring(0, comma).trim().toLowerCase();
            int amount = Integer.parseInt(row.substring(comma + 1).trim());
            if (amount > limit) {
                throw new IllegalStateException("too much for " + key);
            }
            totals.put(key, totals.getOrDefault(key, 0) + amount);
        }
        totals.values().removeIf(total -> total == 0);
"""
RENAMED_BLOCK = renamed(BLOCK, totals="sums", row="entry", comma="cut", key="name", amount="units").replace("#", ";")
GROWN_BLOCK = RENAMED_BLOCK.replace("            int units", "            seen.add(name);\n            int units")
IMPORTER = """
    void importLedger(Path file, int limit) throws IOException {
        if (!Files.isReadable(file)) {
            throw new NoSuchFileException(file.toString());
        }
        List<String> rows = Files.readAllLines(file, StandardCharsets.UTF_8);
HERE        try (Connection connection = pool.open()) {
            connection.setAutoCommit(false);
            new LedgerWriter(connection, clock.instant()).replaceAll(file.getFileName());
            connection.commit();
        } catch (SQLException failure) {
            throw new IOException("cannot store " + file, failure);
        }
        Files.move(file, archive.resolve(file.getFileName()), StandardCopyOption.ATOMIC_MOVE);
    }
"""
HANDLER = """
    Response handle(Request request, List<String> rows) {
        Session session = sessions.lookup(request.cookie("id"));
        while (session.isLocked() && !Thread.currentThread().isInterrupted()) {
            session = sessions.awaitUnlock(session, Duration.ofSeconds(2));
        }
        int limit = session.isAdmin() ? Integer.MAX_VALUE : quota.remaining(session.user());
HERE        switch (request.accepts()) {
            case JSON: return Response.ok(mapper.toJson(session.view()));
            case HTML: return Response.ok(templates.render("summary", session.view(), request.locale()));
            default: return Response.status(406).header("Vary", "Accept").build();
        }
    }
"""


def holding(host, block=""):
    return host.replace("HERE", block)


def lines_of(host, block):
    start = java_class("A", host).partition("HERE")[0].count("\n") + 1
    return {"start_line": start, "end_line": start + block.count("\n") - 1}


@pytest.fixture
def ledger(repo):
    repo.commit(Importer=holding(IMPORTER, BLOCK), Web=holding(HANDLER))
    return repo


@pytest.mark.parametrize("pasted", [BLOCK, RENAMED_BLOCK, GROWN_BLOCK], ids=["as is", "renamed", "statement added"])
def test_a_pasted_block_is_found_with_its_lines(ledger, pasted):
    ledger.stage(Web=holding(HANDLER, pasted))
    [finding] = ledger.json("check")["findings"]
    [match] = finding["matches"]
    assert (finding["method"]["name"], match["name"]) == ("Web.handle", "Importer.importLedger")
    lines = {"method": lines_of(HANDLER, pasted), "match": lines_of(IMPORTER, BLOCK)}
    assert match["block"] == {**lines, "whole_body": False}


def test_the_text_report_marks_the_block(ledger):
    ledger.stage(Web=holding(HANDLER, BLOCK))
    text = ledger.run("check").stdout
    assert "`Web.handle` repeats a block of `Importer.importLedger`" in text
    assert ">     for (String row : rows) {" in text and "pasted in this change (lines 11-" in text


def test_a_pasted_body_should_be_a_call(ledger):
    ledger.commit(Cards=CHECKSUM)
    body = CHECKSUM.partition("{\n")[2].rpartition("        return")[0]
    ledger.stage(Web=holding(HANDLER, body))
    done = ledger.run("check")
    assert done.returncode == 1 and "a call to `Cards.passesLuhn(digits)`" in done.stdout


def test_a_block_from_an_initializer(repo):
    repo.commit(Table=f"    static {{\n{BLOCK}    }}\n", Web=holding(HANDLER))
    repo.stage(Web=holding(HANDLER, BLOCK))
    assert repo.found() == ["Web.handle"]


STREAM = """\
    Function<List<String>, Map<String, Integer>> totals = rows -> rows.stream()
        .filter(row -> row.indexOf(',') > 0 && !row.startsWith("#"))
        .map(row -> row.split(",", 2))
        .filter(cells -> Integer.parseInt(cells[1].trim()) <= limit)
        .collect(Collectors.toMap(
            cells -> cells[0].trim().toLowerCase(), cells -> Integer.parseInt(cells[1].trim()), Integer::sum));
"""
INITIALIZERS = {
    "static": f"static {{\n{BLOCK}}}\n",
    "lambda": f"Runnable task = () -> {{\n{BLOCK}}};\n",
    "expression": STREAM,
}


@pytest.mark.parametrize("kind", INITIALIZERS)
def test_a_copy_of_a_whole_initializer_is_new_and_a_move_is_not(repo, kind):
    repo.commit(Table=INITIALIZERS[kind])
    repo.stage(Copy=INITIALIZERS[kind])
    assert len(repo.found()) == 1
    repo.stage(Table="")
    assert repo.found() == []


def test_a_method_that_copies_a_whole_initializer(repo):
    repo.commit(Table=INITIALIZERS["static"])
    repo.stage(Copy=f"void load() {{\n{BLOCK}}}\n")
    assert repo.found() == ["Copy.load"]


def test_a_block_in_two_new_methods_is_one_finding(repo):
    repo.stage(Importer=holding(IMPORTER, BLOCK), Web=holding(HANDLER, BLOCK))
    assert len(repo.found()) == 1


def test_a_moved_block_is_not_new(ledger):
    ledger.commit(Old=holding(IMPORTER, BLOCK))
    ledger.stage(Importer=holding(IMPORTER), Web=holding(HANDLER, BLOCK))
    assert ledger.found() == []


def test_an_old_block_in_an_edited_method_is_not_new(ledger):
    ledger.commit(Web=holding(HANDLER, BLOCK))
    addition = "        audit.record(request.path(), session.user(), clock.millis() - request.startedAt());\n"
    ledger.stage(Web=holding(HANDLER, addition + RENAMED_BLOCK + addition.replace("audit", "metrics")))
    assert ledger.found() == []


def test_new_code_of_the_same_shape_does_not_make_an_old_block_new(ledger):
    ledger.commit(Web=holding(HANDLER, BLOCK))
    ledger.stage(Web=holding(HANDLER, BLOCK + "        flush();\n" + RENAMED_BLOCK.replace("limit", "cap")))
    blocks = [match["block"] for finding in ledger.json("check")["findings"] for match in finding["matches"]]
    assert [block["method"]["start_line"] for block in blocks] == [lines_of(HANDLER, BLOCK)["end_line"] + 2] * 2


def test_extracting_a_block_that_stood_twice_passes(ledger):
    ledger.commit(Web=holding(HANDLER, BLOCK))
    call = "        Map<String, Integer> totals = Rows.totals(rows, limit);\n"
    shared = f"    static Map<String, Integer> totals(List<String> rows, int limit) {{\n{BLOCK} return totals; }}\n"
    ledger.stage(Importer=holding(IMPORTER, call), Web=holding(HANDLER, call), Rows=shared)
    assert ledger.found() == []


def test_a_whole_copy_is_not_reported_again_as_a_block(ledger):
    ledger.stage(Copy=holding(IMPORTER, BLOCK))
    [finding] = ledger.json("check")["findings"]
    assert ["block" in match for match in finding["matches"]] == [False]


def test_a_marker_silences_a_block(ledger):
    ledger.stage(Web=holding(HANDLER, "        // clonegate: ignore until the importer goes\n" + BLOCK))
    report = ledger.json("check")
    assert report["passed"] and len(report["ignored"]) == 1


TABLES = {
    "puts": 'codes.put("{word}", {number});',
    "setters": "form.set{word}(source.get{word}());",
    "assertions": 'assertEquals({number}, parser.parse("{word}").size());',
    "cases": 'case {number}: label = "{word}"; break;',
}


@pytest.mark.parametrize("kind", TABLES)
def test_tables_of_different_data_stay_quiet(repo, kind):
    def table(words, first):
        rows = "".join(TABLES[kind].format(word=w, number=n) + "\n" for n, w in enumerate(words.split(), first))
        return f"switch (limit) {{\n{rows}}}\n" if kind == "cases" else rows

    trees = table("Oak Elm Ash Fir Yew Pine Birch Beech Larch Alder Hazel Maple Cedar Rowan Lime Holly", 1)
    birds = table("Owl Jay Tit Wren Crow Swan Duck Hawk Kite Lark Rook Dove Gull Tern Finch Robin", 40)
    repo.commit(Importer=holding(IMPORTER, trees), Web=holding(HANDLER))
    repo.stage(Web=holding(HANDLER, birds))
    assert repo.found() == []


def test_compare_finds_the_block(ledger):
    ledger.stage(Web=holding(HANDLER, BLOCK))
    answer = ledger.json("compare", f"{path_of('Web')}:5", f"{path_of('Importer')}:5")
    assert answer["clone"] and answer["block"]["match"] == lines_of(IMPORTER, BLOCK)


def test_the_benchmark_pastes_a_block_and_scores_the_finding(ledger):
    script = Path(__file__).parent.parent / "benchmarks" / "blocks.py"
    command = [sys.executable, script, ledger.root, "--blocks", "1", "--tools", "clonegate"]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "| all | clonegate | 1 (100.0%) | 1 (100.0%) | 1 (100.0%) |" in table
