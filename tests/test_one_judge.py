"""`check`, `scan` and `compare` say the same of a pair, and a check analyses each method once."""

from collections import Counter
from random import Random
from typing import NamedTuple

import pytest
from in_process import report_of
from samples import CHECKSUM, EDITED_WRAP, OVERDUE, RENAMED_WRAP, RETRY, REWRITTEN_OVERDUE, WRAP, renamed
from test_pasted_blocks import BLOCK, HANDLER, IMPORTER, holding
from workspace import java_class, path_of

from clonegate import forks
from clonegate.features.profile import profile_of
from clonegate.java import analysis, syntax
from clonegate.java.analysis import AnalysedMethod, analysed
from clonegate.java.blocks import own_span
from clonegate.java.comparing.comparison import compared
from clonegate.java.methods import parse_file, parse_snippet
from clonegate.java.source_map import SourceMap

ONLY_THE_BLOCK = f"\n    void load(List<String> rows, int limit) {{\n{BLOCK}    }}\n"
PAIRS = [
    *((WRAP, copy) for copy in (WRAP, RENAMED_WRAP, EDITED_WRAP, CHECKSUM)),
    (OVERDUE, REWRITTEN_OVERDUE),
    (holding(IMPORTER, BLOCK), holding(HANDLER, BLOCK)),
    (holding(IMPORTER, BLOCK), holding(HANDLER, renamed(BLOCK, limit="most"))),
    (ONLY_THE_BLOCK, holding(HANDLER, BLOCK)),
    (holding(HANDLER, BLOCK), ONLY_THE_BLOCK),
]


def random_settings(chance):
    choices = [
        f"types = {chance.sample(['T1', 'T2', 'T3', 'T4'], chance.randint(1, 3))}",
        f"threshold = {chance.choice([0.2, 0.7, 0.97, 0.995])}",
        f"min-tokens = {chance.choice([10, 80, 150])}",
    ]
    return "\n".join(
        [*chance.sample(choices, chance.randint(0, 2)), "apart = [['Old.*', 'New.*']]" * (chance.random() < 0.1)]
    )


@pytest.mark.parametrize("seed", range(len(PAIRS)))
def test_the_three_commands_agree_under_any_settings(repo, seed):
    chance, (old, new) = Random(seed), PAIRS[seed]
    repo.commit(Old=old)
    repo.stage(New=new)
    for settings in ["", 'types = ["T1", "T2"]', *(random_settings(chance) for _ in range(8))]:
        repo.write(".clonegate.toml", settings)
        findings = report_of(repo, "check")["findings"]
        checked = [(f["type"], f["score"], "block" in f["matches"][0]) for f in findings]
        groups = report_of(repo, "scan")["groups"]
        scanned = [(pair["type"], pair["score"], g["kind"] == "block") for g in groups for pair in g["pairs"]]
        answer = report_of(repo, "compare", f"{path_of('New')}:6", f"{path_of('Old')}:6")
        compared = [(answer["type"], answer["score"], "block" in answer)] * answer["clone"]
        assert checked == compared, settings
        assert scanned == [pair for pair, finding in zip(checked, findings, strict=True) if finding["counted"]]
        assert settings or bool(checked) == (new != CHECKSUM)


class CountingParser(NamedTuple):
    parser: object
    counts: Counter

    def parse(self, source):
        self.counts[source] += 1
        return self.parser.parse(source)


def test_a_check_lexes_and_parses_each_method_once(repo, monkeypatch):
    repo.commit(Text=WRAP + RETRY, Loans=OVERDUE, Importer=holding(IMPORTER, BLOCK))
    report_of(repo, "index")
    repo.stage(Text=EDITED_WRAP + RETRY, New=REWRITTEN_OVERDUE + holding(HANDLER, BLOCK))
    for cache in (analysis._shared_analysis, syntax._parse_member, profile_of):
        cache.cache_clear()
    syntax.forget_members()
    monkeypatch.setattr(forks, "cores", lambda: 1)
    lexed, parsed = Counter(), Counter()
    monkeypatch.setattr(analysis, "lex", lambda code, real=analysis.lex: lexed.update([code]) or real(code))
    monkeypatch.setattr(syntax, "_parser", lambda real=syntax._parser: CountingParser(real(), parsed))
    assert len(report_of(repo, "check")["findings"]) == 2
    assert set(lexed.values()) == set(parsed.values()) == {1}
    assert sum(b"lateReaders" in source for source in parsed) == 1, "the parse of its file serves"


@pytest.mark.parametrize("code", [WRAP, RETRY, REWRITTEN_OVERDUE, holding(HANDLER, BLOCK)], ids=range(4))
def test_a_method_parsed_in_its_file_is_analysed_like_one_parsed_alone(code):
    [method] = parse_file("A.java", java_class("A", f"/* é */ @Tag({{1}}) {code}").encode(), "utf-8").methods

    def facts():
        fresh = AnalysedMethod(method.code, ())
        return fresh.logic, fresh.statements, fresh.node_types()

    in_file = facts()
    syntax.forget_members()
    assert facts() == in_file


def test_a_statement_leads_back_to_the_bytes_of_its_file():
    content = ("\ufeff/* é */" + java_class("A", WRAP.replace("' '", "'\\u0020'"))).replace("\n", "\r\n").encode()
    [method] = parse_file("A.java", content, "utf-8").methods
    span = analysed(method).statements[-1][0]
    before = (method.modifiers + method.code[:at] for at in analysed(method).characters_of(span))
    start, end = (SourceMap(content, "utf-8").original_offset(method.start_byte + len(b.encode())) for b in before)
    assert content[start:end] == b"line.append('\\u0020');"


def test_a_comparison_maps_its_locals_one_to_one():
    pair = parse_snippet(RENAMED_WRAP), parse_snippet(WRAP)
    names = compared(*pair, tuple(map(own_span, pair))).names
    assert names == {"prose": "text", "columns": "width", "rows": "lines", "row": "line", "piece": "word"}
