"""Which runs of statements count as shared, before the model is asked."""

from itertools import pairwise
from random import Random

import pytest
from samples import CHECKSUM, renamed
from test_pasted_blocks import BLOCK, HANDLER, IMPORTER, holding

from clonegate.detect import chains as chaining
from clonegate.detect.block_sizes import least_block_tokens
from clonegate.detect.blocks import shared_blocks
from clonegate.detect.clone import Clone
from clonegate.java.methods import parse_snippet

LINES = BLOCK.splitlines(keepends=True)
EXTRA = "while (queue.poll() instanceof Stale) { stale++; }\n"


def shared(pasted, match=None):
    return clones_of(parse_snippet(holding(HANDLER, pasted)), parse_snippet(match or holding(IMPORTER, BLOCK)))


def clones_of(method, match):
    return [Clone(method, match, 1, "T3", block) for block in shared_blocks(method, match)]


def with_extras(*places):
    return "".join(EXTRA * (number in places) + line for number, line in enumerate(LINES))


@pytest.mark.parametrize(
    "pasted",
    [with_extras(6), with_extras(6, 11), "".join(LINES[:7] + LINES[8:]), BLOCK.replace("limit", "this.limit")],
    ids=["one added", "two added", "one dropped", "operand changed"],
)
def test_a_statement_or_two_may_differ(pasted):
    [found] = shared(pasted)
    assert tuple(side.code for side in found.sides) == (f"{{{pasted.strip()}}}", f"{{{BLOCK.strip()}}}")


def test_code_that_lines_up_only_across_many_gaps_is_no_block():
    assert shared(with_extras(2, 3, 6, 7, 8, 11)) == []


def test_a_short_body_counts_only_if_it_could_be_called():
    body = "if (out != null && size > 0) { out.write(buffer, 0, size); total += size; size = 0; out.sync(); }"
    method = f"void flush() {{ {body} }}"
    assert [found.block.whole_match for found in shared(renamed(body, out="sink"), method)] == [True]
    assert shared(renamed(body, write="read", sync="close"), method) == []


def test_no_block_is_smaller_than_was_foreseen():
    """A check does not align a pair whose smallest block is larger than the edit."""
    chance, margins = Random(0), []
    for _ in range(150):
        lines = [f"total += scale(a{' * b' * chance.randrange(5)}, {n});" for n in range(chance.randint(3, 12))]
        header = chance.choice(["int sum(int a)", f"int sum(@In({{{'1, ' * 60}}}) int a)"])
        match = parse_snippet(f"{header} {{ {' '.join(lines)} return a{' - b' * chance.randrange(25)}; }}")
        pasted = " ".join(line for at, line in enumerate(lines) if not at or chance.random() < 0.9)
        blocks = shared_blocks(parse_snippet(holding(HANDLER, pasted)), match)
        margins += [block.span.size - least_block_tokens(match) for block in blocks]
    assert len(margins) > 30 and 0 <= min(margins) < 10


def test_a_body_of_a_few_calls_is_an_idiom():
    body = "Position position = new Position(name()); position.setId(session.id()); locate(position, null);"
    assert shared(body, f"Position start(Session session) {{ {body} return position; }}") == []


def test_a_whole_copy_is_no_block():
    assert shared_blocks(parse_snippet(CHECKSUM), parse_snippet(CHECKSUM)) == []


@pytest.mark.parametrize("seed", range(40))
def test_chains_hold_equal_runs_in_order_and_cover_a_paste(seed):
    chance = Random(seed)

    def text(size):
        return "".join(chance.choices("abcdefghijklmnop", k=size))

    head, tail, lead = text(chance.randint(30, 80)), text(chance.randint(30, 80)), text(chance.randint(0, 200))
    one, other = lead + head + text(chance.randint(1, 30)) + tail + text(50), text(chance.randint(0, 99)) + head + tail
    [chain] = chaining.chains(one, other)
    assert all(one[run.start : run.end] == other[run.match_start : run.match_end] for run in chain)
    assert all(a.end <= b.start and a.match_end <= b.match_start for a, b in pairwise(chain))
    assert sum(run.size for run in chain) >= len(head + tail)


ROWS = {
    "table": lambda chance: f'put("k{chance.random()}", 1);\n',
    "few shapes": lambda chance: chance.choice(["a = b + 1;\n", "f(a, b);\n", "if (a > b) { a--; }\n", "x.y().z();\n"]),
}


@pytest.mark.parametrize("kind", ROWS)
def test_the_work_on_huge_methods_is_linear(kind, monkeypatch):
    chance, comparisons, equal_length = Random(1), [], chaining._equal_length
    monkeypatch.setattr(chaining, "_equal_length", lambda *sides: comparisons.append(1) or equal_length(*sides))
    rows = ["".join(ROWS[kind](chance) for _ in range(2500)) for _ in range(4)]
    first = parse_snippet(f"void a() {{\n{rows[0]}{BLOCK}{rows[1]}}}")
    second = parse_snippet(f"void b() {{\n{rows[2]}{EXTRA * 4}{BLOCK}{EXTRA * 4}{rows[3]}}}")
    assert any(BLOCK.strip() in found.sides[0].code for found in clones_of(first, second))
    assert len(comparisons) < first.token_count
