"""Ways of writing one thing give the same steps, and different things do not."""

import pytest

from clonegate.java.logic import logic_of


def steps(body):
    return logic_of(f"Object f(List<Part> parts, int limit) {{ {body} }}").steps


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("for (Part p : parts) { ship(p); }", "parts.forEach(this::ship);"),
        ("for (Part p : parts) { ship(p); }", "for (var it = parts.iterator(); it.hasNext();) ship(it.next());"),
        ("if (limit > 3) { return big(); } return small();", "return limit > 3 ? big() : small();"),
        ("Part first = pick(parts); return weigh(first);", "return weigh(pick(parts));"),
        ('LOG.debug("at {}", limit); Objects.requireNonNull(parts); go();', "go();"),
        ('throw new Failure("too " + limit);', 'throw new Failure("other words");'),
        ('auditLog.warn("x"); getLog().info("x"); Log.d(TAG, "x"); FATAL_LOG.error("x"); go();', "go();"),
        ("return this.count;", "return getCount();"),
        ("return limit * 0xFF;", "return limit * 255L;"),
    ],
)
def test_same_steps(one, other):
    assert steps(one) == steps(other) != []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("return limit + 1;", "return limit - 1;"),
        ("catalog.print(limit); go();", "go();"),
        ("dialog.error(limit); go();", "go();"),
        ("audit.log(limit); go();", "go();"),
        ("checkArgument(limit > 0); go();", "go();"),
        ("return Math.log(limit);", "return limit;"),
        ("open(); close(parts); flush();", "flush(); close(parts); open();"),
    ],
)
def test_different_steps(one, other):
    assert steps(one) != steps(other)


def test_flows_look_through_temporaries():
    assert "c:pick>c:weigh" in logic_of("int f() { var a = pick(); var b = a; return weigh(b); }").flows
