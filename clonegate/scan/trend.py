"""Which past commits a trend is drawn from."""

from clonegate.errors import ClonegateError
from clonegate.git import Repository


def sampled_commits(repository: Repository, count: int, since: str | None) -> list[tuple[str, str]]:
    """Ids and days, evenly spaced along the first-parent history, oldest first and ending with HEAD."""
    if not repository.find_commit("HEAD"):
        raise ClonegateError("`--history` needs a commit, and there is none", "Commit first, or leave it out")
    limit = [f"--since={since}T00:00:00"] if since else []
    listed = repository.run("rev-list", "--first-parent", "--reverse", "--format=%cs", *limit, "HEAD", "--")
    words = listed.decode().split()  # "commit", the id, the day
    commits = list(zip(words[1::3], words[2::3], strict=True))
    if not commits:
        raise ClonegateError(f"there is no commit since {since}", "Give `--since` an earlier day")
    last = len(commits) - 1
    positions = {last - round(last * step / max(count - 1, 1)) for step in range(count)}
    return [commits[at] for at in sorted(positions)]
