"""What `train` says about a repository's own model."""

from collections.abc import Iterator
from typing import Any

from clonegate.records.retraining import ChangedFinding, Retraining
from clonegate.report.check.wording import headline
from clonegate.report.documents import dump
from clonegate.report.models.figures import figures_json, figures_table
from clonegate.report.wording import counted, location, printable

MOST_LISTED = 10


def render_json(result: Retraining) -> str:
    plain = ("promoted", "model", "reason", "current", "candidate", "file", "branch", "added_words", "examples")
    figures = {
        trial.current.name: {side: figures_json(row) for side, row in trial._asdict().items()}
        for trial in result.trials
    }
    replay = {"commits": result.replayed, "changes": list(map(_change_json, result.changes))}
    facts = {name: getattr(result, name) for name in plain}
    return dump({**facts, "strength": result.strength, "figures": figures, "replay": replay})


def render_text(result: Retraining) -> str:
    paragraphs = [_learned(result), _figures(result), _changes(result)] if result.candidate else []
    return "\n".join("".join(f"{printable(line)}\n" for line in lines) for lines in (*paragraphs, _outcome(result)))


def _change_json(change: ChangedFinding) -> dict[str, Any]:
    method = change.finding.method
    return {
        "commit": change.commit,
        "change": "added" if change.added else "dropped",
        "id": change.finding.id,
        "path": method.path,
        "name": method.qualified_name,
        "match": change.finding.best.method.qualified_name,
    }


def _learned(result: Retraining) -> Iterator[str]:
    yield f"Current model: {result.current}"
    yield f"Candidate:     {result.candidate}, with {counted(result.added_words, 'word')} of this repository"
    yield f"Own examples:  {', '.join(f'{source} {count:,}' for source, count in result.examples.items())}"


def _figures(result: Retraining) -> list[str]:
    rows = [row._replace(name=f"{row.name}, {side}") for t in result.trials for side, row in t._asdict().items()]
    return figures_table(rows).splitlines()


def _changes(result: Retraining) -> Iterator[str]:
    if not result.replayed:
        yield "No recent commit was replayed."
        return
    count = counted(len(result.changes), "finding") if result.changes else "no finding"
    yield f"Over {counted(result.replayed, 'recent commit')} of Java code, {count} would change."
    for commit, finding, added in result.changes[:MOST_LISTED]:
        yield f"  {'added  ' if added else 'dropped'}  {commit[:8]}  {location(finding.method)}  {headline(finding)}"
    if len(result.changes) > MOST_LISTED:
        yield f"  and {len(result.changes) - MOST_LISTED:,} more, which `--format json` lists"


def _outcome(result: Retraining) -> Iterator[str]:
    yield f"{'Promoted' if result.promoted else 'Kept'} {result.model}: {result.reason}."
    if result.file:
        yield f"Saved it as {result.file}."
    if result.branch:
        yield f"Committed it to the branch {result.branch}; share it with `git push --force origin {result.branch}`."
    if result.setting:
        yield f'To use it, put `model = "{result.setting}"` in .clonegate.toml.'
