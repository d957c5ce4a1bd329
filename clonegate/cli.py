"""The command line: picks a command, imports only that one, and turns errors into exit codes."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from clonegate.errors import ClonegateError, next_step_after
from clonegate.report.wording import printable

# By their heading in `--help`. Each names a module of `clonegate.commands` with
# `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "everyday commands": {
        "init": "set the gate up in this repository",
        "check": "gate the staged change, or a branch",
        "fix": "remove clones, with patches that keep behaviour",
        "find": "find the methods that do a job, from a few words",
        "accept": "record a team decision about a finding",
        "scan": "list every clone group, and enforce total budgets",
    },
    "to tune the gate": {
        "replay": "show what the gate would have said about recent commits",
        "compare": "say whether two methods are clones, and why",
        "suppressions": "list every decision and marker that silences a clone",
        "index": "build or refresh the cache ahead of time",
    },
    "for assistants and editors": {
        "hook": "answer a coding assistant's hook event",
        "mcp": "serve coding assistants over the Model Context Protocol",
        "lsp": "serve editors over the Language Server Protocol",
    },
    "models and research": {
        "train": "fit a model",
        "evaluate": "measure a model on labelled pairs",
        "recommend": "find the classes most like a given one",
    },
}
BAD_INPUT, BUG, INTERRUPTED = 2, 3, 130


def main(argv: Sequence[str] | None = None) -> int:
    # The matrices are tiny, and starting a thread for each core would be a third of numpy's import time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(1_000_000)  # little here forms cycles, and looking for them costs a fifth of the time
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller, who wants only the exit code
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        gc.freeze()  # or the exit walks every object of every import
    except ClonegateError as error:
        return _fail(error.problem, error.next_step)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return _fail("the output was closed before the report ended", "Redirect it to a file to keep all of it")
    except OSError as error:
        return _fail(str(error), next_step_after(error))
    except MemoryError:
        return _fail("there is not enough memory", "Free some, or leave large files out with `exclude`")
    except Exception:
        import traceback

        traceback.print_exc()
        print("clonegate: this is a bug; please report it with the lines above", file=sys.stderr)
        return BUG
    return code


def run_and_exit() -> int:
    """The `clonegate` command. Taking the interpreter apart is a noticeable share of a check, and serves nothing."""
    code = main()
    if code in (0, 1) and "multiprocessing" not in sys.modules:  # which has its own clean-up at exit
        from clonegate.git_process import end_conversations

        end_conversations()
        sys.stderr.flush()
        os._exit(code)
    return code


def _run(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="clonegate",
        usage="clonegate [-h] [--version] COMMAND ...",
        description=_overview(),
        epilog="`clonegate COMMAND --help` gives a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(prog="clonegate", dest="command", metavar="COMMAND", help=argparse.SUPPRESS)
    jobs = {name: job for group in COMMANDS.values() for name, job in group.items()}
    chosen = [name for name in argv[:1] if name in jobs]
    for name in chosen or jobs:  # the others only serve to word an error
        command = commands.add_parser(name, description=f"{jobs[name][0].upper()}{jobs[name][1:]}.")
        if chosen:
            module = import_module(f"clonegate.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    if arguments.version:
        from importlib.metadata import version

        print(f"clonegate {version('clonegate')}")
        return 0
    if not arguments.command:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    if getattr(arguments, "format", "text") != "text" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # a program reads it
    return int(arguments.run(arguments))


def _overview() -> str:
    """argparse can list commands only under one heading."""
    lines = ["Stops new Java clones from entering a repository."]
    for heading, group in COMMANDS.items():
        lines += ["", f"{heading}:", *(f"  {name:<14}{job}" for name, job in group.items())]
    return "\n".join(lines)


def _fail(problem: str, next_step: str) -> int:
    message = printable(f"clonegate: error: {problem}. {next_step}.")
    for stream, text in ((sys.stdout, ""), (sys.stderr, f"{message}\n")):
        try:
            print(text, end="", file=stream, flush=True)
        except OSError:  # Python would try again on exit, complain, and change the exit code
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return BAD_INPUT
