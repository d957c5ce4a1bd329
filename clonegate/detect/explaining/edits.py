"""What differs in the text of two sides, one difference at a time."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, dropwhile, groupby, pairwise

from clonegate.detect.explaining.quoting import LONGEST_QUOTE, code, contrasted, listed
from clonegate.java.comparing.pairing import Hunk, Keys, Pairing, is_movable
from clonegate.java.comparing.sides import Side, holds_run
from clonegate.java.phrases import Phrase, Word, is_balanced, quoted
from clonegate.java.roles import PUNCTUATION, Role
from clonegate.records.clones import Difference
from clonegate.records.methods import Span

CONTEXT_WORDS = 3
MOST_ANNOTATIONS = 3
_NAMES = (Role.TYPE, Role.CONSTANT, Role.VARIABLE)


def code_edits(pairings: Sequence[Pairing], one: Side, other: Side) -> list[Difference]:
    runs = list(_runs(pairings, one, other, set()))
    moved = _on_both_sides(runs, one, other)
    # A statement may also have moved alone, out of a stretch that differs.
    alone = {keys for keys in _on_both_sides(pairings, one, other) if is_movable(keys)}
    if alone := {keys for keys in alone if not any(holds_run(run, keys) for run in moved)}:
        runs = list(_runs(pairings, one, other, alone))
        moved |= alone
    found: list[Difference] = []
    are_braces_moved = are_braces_told = False
    for run in runs:
        if run.hunks:
            found += _edits_within(run)
        elif all(word.text in ("{", "}") and word.role is Role.SYNTAX for word in run.own + run.other):
            are_braces_moved = True
        elif not run.other and one.keys_of(run.own) in moved:
            found.append(Difference("code", f"{code(quoted(run.own))} stands elsewhere there", run.own[0].line))
        elif run.own or other.keys_of(run.other) not in moved:
            found.append(_unpaired(run.own, run.other, one, other))
            are_braces_told |= not (is_balanced(run.own) and is_balanced(run.other))
    if are_braces_moved and not are_braces_told:
        found.append(Difference("code", "braces stand in other places"))
    return found


def _on_both_sides(pairings: Sequence[Pairing], one: Side, other: Side) -> set[Keys]:
    """Of those that have no counterpart."""
    own = {one.keys_of(each.own) for each in pairings if not each.other}
    return own & {other.keys_of(each.other) for each in pairings if not each.own}


def _runs(pairings: Sequence[Pairing], one: Side, other: Side, alone: set[Keys]) -> Iterator[Pairing]:
    """Each edited phrase, with its hunks, and each stretch of phrases that have no counterpart, with none."""

    def stands_apart(pairing: Pairing) -> bool:
        return (
            bool(pairing.own and pairing.other) or (one.keys_of(pairing.own) or other.keys_of(pairing.other)) in alone
        )

    for is_apart, group in groupby(pairings, stands_apart):
        run = list(group)
        if is_apart:
            yield from (each if each.own and each.other else each._replace(hunks=()) for each in run if each.hunks)
        else:
            yield Pairing(tuple(chain(*(each.own for each in run))), tuple(chain(*(each.other for each in run))), ())


def modifier_edits(pairings: Sequence[Pairing], one: Side, other: Side) -> list[Difference]:
    edited = [pairing for pairing in pairings if pairing.hunks]
    found = [
        Difference("annotation", _is_there(*_quotes(each, _spanning(each.hunks))))
        for each in edited
        if each.own and each.other
    ]
    own = [quoted(pairing.own) for pairing in edited if not pairing.other]
    others = [quoted(pairing.other) for pairing in edited if not pairing.own]
    annotations, other_annotations = ([code(text) for text in side if text[0] == "@"] for side in (own, others))
    are_markers = not any(text in "".join(annotations + other_annotations) for text in ("(", "Override"))
    if len(annotations) == len(other_annotations) == 1 and are_markers:
        found.insert(0, Difference("annotation", f"{annotations[0]} here is {other_annotations[0]} there"))
    else:
        found += (_annotated(*side) for side in ((own, one, other), (others, other, one)) if "@" in "".join(side[0]))
    words, other_words = (" ".join(text for text in side if text[0] != "@") for side in (own, others))
    if words and other_words:
        found.append(Difference("modifier", f"this one is {code(words)} and the match {code(other_words)}"))
    elif words or other_words:
        who = "this one" if words else "the match"
        found.append(Difference("modifier", f"only {who} is {code(words or other_words)}"))
    return found


def _annotated(modifiers: list[str], side: Side, rival: Side) -> Difference:
    """The rival may have the same annotation on a parameter or a type."""
    annotations = [text for text in modifiers if text[0] == "@"]
    names = listed(list(map(code, annotations)), MOST_ANNOTATIONS)
    if any(annotation in quoted(rival.words) for annotation in annotations):
        return Difference("annotation", f"{side.title} has {names} in a place where the other does not")
    return Difference("annotation", f"only {side.title} has {names}")


def _edits_within(pairing: Pairing) -> Iterator[Difference]:
    """Names and values that were replaced are told one by one. Anything else takes the code around it to understand."""
    is_short = max(len(quoted(pairing.own)), len(quoted(pairing.other))) <= LONGEST_QUOTE
    for hunks in [list(pairing.hunks)] if is_short else _near_each_other(pairing.hunks, 2 * CONTEXT_WORDS):
        # One word between two hunks does not part them: `a - b` against `b - a` is one difference.
        parts = [_words_of(pairing, _spanning(near)) for near in _near_each_other(hunks, 1)]
        own, others = _quotes(pairing, _spanning(hunks))
        if all(_stands_alone(words) for part in parts for words in part):
            yield from (_replaced(*part) for part in parts)
        elif own == others:
            yield _replaced(*next(filter(all, parts), pairing[:2]))
        else:
            line = pairing.own[min(hunks[0].own.start, len(pairing.own) - 1)].line
            yield Difference("code", _is_there(own, others), line)


def _near_each_other(hunks: Sequence[Hunk], most_between: int) -> list[list[Hunk]]:
    groups = [[hunks[0]]]
    for hunk in hunks[1:]:
        if hunk.own.start - groups[-1][-1].own.end > most_between:
            groups.append([])
        groups[-1].append(hunk)
    return groups


def _spanning(hunks: Sequence[Hunk]) -> Hunk:
    return Hunk(Span(hunks[0].own.start, hunks[-1].own.end), Span(hunks[0].other.start, hunks[-1].other.end))


def _words_of(pairing: Pairing, hunk: Hunk) -> tuple[Phrase, Phrase]:
    """Where a qualified name gains or loses a part, all of that name."""
    sides = (pairing.own, hunk.own), (pairing.other, hunk.other)
    own, others = (phrase[span.start : span.end] for phrase, span in sides)
    if own and others and all(span.start and phrase[span.start - 1].text == "@" for phrase, span in sides):
        return pairing.own[hunk.own.start - 1 : hunk.own.end], pairing.other[hunk.other.start - 1 : hunk.other.end]
    if (unclosed := _unclosed(own)) and unclosed == _unclosed(others):
        closed = [phrase[span.start : span.end + unclosed] for phrase, span in sides]
        if not any(map(_unclosed, closed)):
            return closed[0], closed[1]
    if not (own and others) and all(word.text == "." or word.role in _NAMES for word in own + others):
        is_last_part = (own + others)[0].text == "."
        own, others = (_qualified_name(phrase, span, is_last_part) for phrase, span in sides)
    return own, others


def _unclosed(words: Phrase) -> int:
    """How many lists of type arguments they open, and leave open."""
    return max(sum((word.text == "<") - (word.text == ">") for word in words), 0)


def _qualified_name(phrase: Phrase, span: Span, is_last_part: bool) -> Phrase:
    def continues(at: int) -> bool:
        pair = phrase[at - 1 : at + 1] if at else ()
        return len(pair) == 2 and any(w.text == "." for w in pair) and any(w.role in _NAMES for w in pair)

    start, end = span
    if start == end and not continues(start):  # the rest of the name stands beside the missing part
        start, end = (max(start - 1, 0), end) if is_last_part else (start, end + 1)
    while continues(start):
        start -= 1
    while continues(end):
        end += 1
    return phrase[start:end] if "." in quoted(phrase[start:end]) or not span.size else ()


def _stands_alone(words: Phrase) -> bool:
    def is_value(word: Word) -> bool:
        return word.role is not Role.SYNTAX or word.text in ("true", "false", "null", "this", "void", "@")

    is_closed = bool(words) and (words[-1].text == ")" or (words[-1].text == ">" and "<" in quoted(words)))
    is_whole = bool(words and words[0].text and is_value(words[0]) and (is_value(words[-1]) or is_closed))
    return is_whole and is_balanced(words)


def _replaced(own: Phrase, others: Phrase) -> Difference:
    text, other_text, line = quoted(own), quoted(others), own[0].line
    if text != other_text:
        return Difference("swap", _is_there(text, other_text), line)
    if own[0].spacing is not None:
        return Difference("code", "the white space of a text block", line)
    if len(own) == 1 and [own[0].role, others[0].role].count(Role.LOCAL) == 1:
        kinds = ("a local", "a field") if own[0].role is Role.LOCAL else ("a field", "a local")
        return Difference("code", f"{code(text)} is {kinds[0]} here and {kinds[1]} there", line)
    return Difference("code", f"{code(text)} {'is' if len(own) == 1 else 'uses'} another variable there", line)


def _quotes(pairing: Pairing, hunk: Hunk) -> tuple[str, str]:
    """The whole phrases if they are short, or else from a little before the hunk to a little after."""
    whole = quoted(pairing.own), quoted(pairing.other)
    if max(map(len, whole)) <= LONGEST_QUOTE:
        return whole
    return _window(pairing.own, hunk.own), _window(pairing.other, hunk.other)


def _window(phrase: Phrase, span: Span) -> str:
    start, end = max(span.start - CONTEXT_WORDS, 0), span.end + CONTEXT_WORDS
    while start < span.start - 1 and (
        phrase[start].text in PUNCTUATION or len(quoted(phrase[start : span.start])) > LONGEST_QUOTE // 2
    ):
        start += 1
    while end < len(phrase) and phrase[end].text in ("(", ")", ";"):
        end += 1
    end -= end < len(phrase) and phrase[end - 1].text == "."
    return "... " * (start > 0) + quoted(phrase[start:end]) + " ..." * (end < len(phrase))


def _is_there(text: str, other_text: str) -> str:
    return "{} here is {} there".format(*contrasted(text, other_text))


def _unpaired(own: Phrase, others: Phrase, one: Side, other: Side) -> Difference:
    line = own[0].line if own else None
    if not quoted(own + others):
        return Difference("code", "the white space of a text block", line)
    if quoted(own) and quoted(others):
        if quoted(own) == quoted(others):
            return _replaced(own, others)
        return Difference(
            "code", "this one has {} where the match has {}".format(*contrasted(quoted(own), quoted(others))), line
        )
    words, side, rival = (own, one, other) if quoted(own) else (others, other, one)
    words = tuple(dropwhile(lambda word: word.text in ("{", "}") and word.role is Role.SYNTAX, words))
    lengths = accumulate(len(word.gap + word.text) for word in words)
    shown = words[: max(sum(length < LONGEST_QUOTE for length in lengths), 1)]  # all that a reader can check
    texts, quote = [word.text for word in shown], code(quoted(words))
    # Where a block was cut is no difference between the methods.
    if holds_run(rival.outside, texts):
        return Difference("code", f"{quote} is inside {side.title} and outside {rival.title}", line)
    rival_keys, rival_texts = rival.keys_of(tuple(rival.words)), [word.text for word in rival.words]
    if any(
        holds_run(rival_keys, side.keys_of(part)) or holds_run(rival_texts, [word.text for word in part])
        for part in (shown, *_statements_in(shown))
    ):
        return Difference("code", f"{side.title} has {quote} in a place where the other does not", line)
    telling = [word.text for word in shown if word.variable is None and word.text not in PUNCTUATION]
    if 2 * sum(map(set(rival.outside).__contains__, telling)) > len(telling):
        return Difference("code", f"{quote} is in {side.title}, and not within {rival.title}", line)
    return Difference("code", f"only {side.title} has {quote}", line)


def _statements_in(words: Phrase) -> Iterator[Phrase]:
    """And heads, but none so short that it stands everywhere."""
    ends = [at + 1 for at, word in enumerate(words) if word.text in (";", "{", "}")]
    return (words[start:end] for start, end in pairwise([0, *ends]) if end - start > 2 * CONTEXT_WORDS)
