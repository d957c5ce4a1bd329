"""Types clones into a file, one character an edit, and times each edit until its diagnostics arrive.

The editor closes brackets, as real ones do. Beside `clonegate lsp` stand a whole `check` of the same clone and
`jscpd --lsp`, which answers only while a clone stands and so is timed on edits beside a finished one.
Exits 1 if the server misses a clone, is slower than a third of that check, or grows.
"""

import argparse
import json
import queue
import random
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from measure import CLONEGATE, machine, print_table, typical
from scratch import Scratch, scratch_repository

from clonegate.java.methods import parse_file
from clonegate.java.tokens import lex, without_comments
from clonegate.scope import is_test

CLOSERS = {"{": "}", "(": ")", "[": "]"}
WARM_UP_STEP = 5
MOST_GROWTH = 1.05


class Typed(NamedTuple):
    seconds: list[float]
    found: list[bool]  # for each clone that was typed to its end
    megabytes: tuple[float, float]  # after the warm-up, and at the end


class Client:
    def __init__(self, command: list[str], root: Path) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process, self.messages = subprocess.Popen(command, cwd=root, **pipes), queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        folders = [{"uri": root.as_uri(), "name": root.name}]
        self.send("initialize", {"rootUri": root.as_uri(), "workspaceFolders": folders, "capabilities": {}}, id=1)
        while self.messages.get(timeout=600).get("id") != 1:
            pass
        self.send("initialized", {})

    def send(self, method: str, params: dict, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def diagnostics(self, uri: str, version: int) -> list[dict]:
        while True:
            params = self.messages.get(timeout=60).get("params") or {}
            if params.get("uri") == uri and params.get("version") in (None, version):
                return params["diagnostics"]

    def megabytes(self) -> float:
        """With any process that it has started, since a launcher may stand before the server."""
        rows = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True).splitlines()
        return sum(int(rss) for *ids, rss in map(str.split, rows) if str(self.process.pid) in ids) / 1024

    def _read(self) -> None:
        length = 0
        while line := self.process.stdout.readline():
            if line.lower().startswith(b"content-length"):
                length = int(line.partition(b":")[2])
            elif not line.strip():
                self.messages.put(json.loads(self.process.stdout.read(length)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--edits", type=int, default=1000, help="default 1000")
    parser.add_argument("--peer-edits", type=int, default=40, help="for jscpd; 0 for none (default 40)")
    arguments = parser.parse_args()
    with scratch_repository(arguments.repository) as scratch:
        file, clones = subject_in(scratch)
        original = file.read_text()
        print(f"{scratch.description()}; typing into {file.name}, {original.count(chr(10))} lines; {machine()}")
        scratch.clonegate("index")
        file.write_text(with_member(original, clones[0]))
        scratch.stage()
        check = typical([scratch.check() for _ in range(9)])
        scratch.git("reset", "--quiet", "--hard")
        texts = list(keystrokes(original, clones))[: arguments.edits]
        # Loads the code and the pages of the index that these clones need, with other texts than are timed.
        rehearsal = [(text.replace("(", "( "), False) for text, _ in texts[::WARM_UP_STEP]]
        cache = scratch.cache_megabytes()
        own = Client([*CLONEGATE, "lsp"], scratch.root)
        runs = {"clonegate lsp": type_into(file, rehearsal + texts, len(rehearsal), own)}
        caches = cache, scratch.cache_megabytes()
        if arguments.peer_edits and (peer := peer_run(scratch, file, clones[0], arguments.peer_edits)):
            runs["jscpd --lsp"] = peer
        return report(runs, check.seconds, caches)


def peer_run(scratch: Scratch, file: Path, clone: str, edits: int) -> Typed | None:
    """Each edit moves the clone down a line, so that there is something new to publish."""
    texts = [(with_member(file.read_text(), "\n" * lines + clone), True) for lines in range(edits + 1)]
    client = Client(["jscpd", "--lsp", "--format", "java", "--mode", "weak"], scratch.root)
    try:
        client.messages.get(timeout=600)  # it logs the end of its first scan
        return type_into(file, texts, 1, client)
    except queue.Empty:
        print("jscpd left an edit unanswered, so it has no row")
        client.process.kill()
        return None


def subject_in(scratch: Scratch) -> tuple[Path, list[str]]:
    """A production class larger than three in four, and methods of other classes."""
    files = [file for file in scratch.java_files() if not is_test(file.relative_to(scratch.root).as_posix())]
    files.sort(key=lambda file: file.stat().st_size)
    target = next(
        file for file in files[len(files) * 3 // 4 :] if "\npublic class " in file.read_text(errors="replace")
    )
    others = random.Random(0).sample([file for file in files if file != target], min(len(files) - 1, 300))
    methods = (method for file in others for method in parse_file("", file.read_bytes(), "utf-8").methods)
    wanted = (m for m in methods if m.kind == "method" and 80 <= m.token_count <= 160 and "for (" in m.code)
    return target, [f"private {without_comments(method.code)}" for method in wanted]


def with_member(text: str, member: str) -> str:
    before, brace, after = text.rpartition("}")
    return f"{before}\t{member}\n{brace}{after}"


def keystrokes(original: str, clones: list[str]) -> Iterator[tuple[str, bool]]:
    """Each text, and whether it ends a clone. Each clone takes the place of the last; indentation types itself."""
    for clone in clones[:20]:
        for length in (at + 1 for at, character in enumerate(clone) if character != "\t"):
            unclosed = []
            for token in lex(clone[:length]):
                unclosed = [*unclosed, CLOSERS[token]] if token in CLOSERS else unclosed
                unclosed = unclosed[:-1] if token in CLOSERS.values() else unclosed
            yield with_member(original, clone[:length] + "".join(reversed(unclosed))), length == len(clone)


def type_into(file: Path, texts: list[tuple[str, bool]], warm_up: int, client: Client) -> Typed:
    uri, seconds, found = file.as_uri(), [], []
    first_line = file.read_text().rpartition("}")[0].count("\n")
    opened = {"uri": uri, "languageId": "java", "version": 0, "text": file.read_text()}
    client.send("textDocument/didOpen", {"textDocument": opened})
    for version, (text, is_whole) in enumerate(texts, 1):
        if version == warm_up + 1:
            warm = client.megabytes()
        change = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]}
        started = time.perf_counter()
        client.send("textDocument/didChange", change)
        shown = client.diagnostics(uri, version)
        seconds.append(time.perf_counter() - started)
        found += [any(each["range"]["end"]["line"] >= first_line for each in shown)] * is_whole
    typed = Typed(seconds[warm_up:], found, (warm, client.megabytes()))
    client.process.stdin.close()
    client.process.wait()
    return typed


def report(runs: dict[str, Typed], check_seconds: float, cache: tuple[float, float]) -> int:
    def row(name: str, run: Typed) -> list[object]:
        slow = quantiles(run.seconds, n=20)[-1]
        times = f"{median(run.seconds) * 1000:.0f}", f"{slow * 1000:.0f}", f"{slow / check_seconds:.2f}"
        memory = " to ".join(f"{size:.0f}" for size in run.megabytes)
        return [f"`{name}`", len(run.seconds), *times, memory, f"{sum(run.found)} of {len(run.found)}"]

    columns = ["Server", "Edits", "Median, ms", "95th percentile, ms", "Against `check`", "MB", "Clones shown"]
    print_table(columns, (row(*each) for each in runs.items()))
    print(f"A whole `check`: {check_seconds * 1000:.0f} ms. The cache: {cache[0]:.2f} to {cache[1]:.2f} MB.")
    own = runs["clonegate lsp"]
    is_quick = quantiles(own.seconds, n=20)[-1] <= check_seconds / 3
    is_flat = own.megabytes[1] <= own.megabytes[0] * MOST_GROWTH and cache[1] <= cache[0]
    return 0 if all(own.found) and is_quick and is_flat else 1


if __name__ == "__main__":
    sys.exit(main())
