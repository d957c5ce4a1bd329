"""A made-up code base that is just large enough to train on."""

from random import Random

_NOUNS = (
    "ledger quorple voucher parcel tariff zindle harbour pallet freight wumbat customs manifest berth cargo".split()
)
_VERBS = "weigh stow audit settle route inspect seal price load tally release merge split label".split()
_STEPS = (
    "for (int i = 0; i < {a}.size(); i++) {{ total += {b}.{call}({a}.get(i), {n}); }}",
    "if ({a}.{call}() > {n} && total < limit) {{ {b}.{other}(total); }} else {{ total -= {n}; }}",
    "while (!{a}.isEmpty()) {{ {Type} next = {a}.{call}(); total = Math.max(total, next.{other}()); }}",
    'try {{ {a}.{call}({b}.{other}(), limit); }} catch ({Type}Exception e) {{ {b}.report("{call}", e); }}',
    "for ({Type} each : {a}.{call}()) {{ if (each.{other}()) {{ continue; }} {b}.add(each); }}",
    "limit = {a}.{call}() == null ? {n} : {b}.{other}(limit * {n}) % total;",
    "synchronized ({a}) {{ {b} = new {Type}({a}.{call}(total), {n}); }}",
    "do {{ limit >>= 1; {a}.{call}(limit); }} while ({b}.{other}(limit) != {n});",
)


def invented_method(chance):
    def name():
        return chance.choice(_VERBS) + chance.choice(_NOUNS).title()

    def step(template):
        a, b, kind = chance.sample(_NOUNS, 3)
        return template.format(a=a, b=b, Type=kind.title(), call=name(), other=name(), n=chance.randrange(2, 99))

    body = "".join(f"        {step(template)}\n" for template in chance.sample(_STEPS, 4))
    return f"    int {name()}(int limit) {{\n        int total = 0;\n{body}        return total;\n    }}\n"


def invented_classes(count=36, seed=0):
    """Three methods in each, by class name, as `Repo.commit` takes them."""
    chance = Random(seed)
    return {f"Dock{number}": "".join(invented_method(chance) for _ in range(3)) for number in range(count)}
