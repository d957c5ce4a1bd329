"""What differs across the methods of a copied class, in one sentence."""

from collections import Counter
from collections.abc import Sequence

from clonegate.detect.explaining.quoting import code, listed
from clonegate.records.clones import Difference, Explanation
from clonegate.records.methods import Method

MOST_CLAUSES = 4
MOST_NAMES = 4
LONGEST_CLAUSES = 220  # in characters, together
_MEANINGS = {"value": "the values of {}", "type": "the types behind {}", "helper": "the helpers {}, or what they use"}

Explained = Sequence[tuple[Method, Explanation]]


def class_differences(explained: Explained) -> str:
    """What recurs comes first. Every method with a difference that is not told is named."""
    differences = [each for _, explanation in explained for each in explanation.differences]
    clauses = [clause for kind in _MEANINGS if (clause := _meanings(differences, kind))]
    edits = [
        (method, list(dict.fromkeys(each.text for each in explanation.differences if not each.name)))
        for method, explanation in explained
    ]
    counts = Counter(text for _, texts in edits for text in texts)
    room = max(MOST_CLAUSES - len(clauses), 2)
    told = [text for text, count in counts.most_common(room) if count > 1 or len(counts) <= room]
    while len(told) > 1 and sum(map(len, (*clauses, *told))) > LONGEST_CLAUSES:
        told.pop()
    for text in told:
        name = next(method.name for method, texts in edits if text in texts)
        clauses.append(f"{text} (in {counts[text]} methods)" if counts[text] > 1 else f"in {code(name)}, {text}")
    if rest := list(dict.fromkeys(code(method.name) for method, texts in edits if set(texts) - set(told))):
        clauses.append(f"{'more' if told else 'code'} in {listed(rest, MOST_NAMES)}")
    own = dict.fromkeys(each.text for each in differences if each.kind == "own")
    return "; ".join(clauses or own) or "nothing in these methods but their style, and the names of methods and locals"


def _meanings(differences: Sequence[Difference], kind: str) -> str:
    texts = {each.name: each.text for each in differences if each.kind == kind}
    if len(texts) > 1:
        return _MEANINGS[kind].format(listed(list(map(code, texts)), MOST_NAMES))
    return "".join(texts.values())
