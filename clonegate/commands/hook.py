"""`clonegate hook`. It never exits 2, which most assistants take as an order to stop."""

import json
import sys
from argparse import REMAINDER, ArgumentParser, Namespace

from clonegate.errors import ClonegateError
from clonegate.report.assistants import as_message
from clonegate.servers.failures import explained
from clonegate.servers.hooks.answers import answer_to
from clonegate.servers.hooks.events import MOST_BYTES, read_event
from clonegate.servers.hooks.replies import ASSISTANTS, SHOW_MESSAGES, Answer, reply_of


def add_arguments(parser: ArgumentParser) -> None:
    # All that follows is taken, since argparse would exit 2 on an option that it does not know.
    parser.usage = "%(prog)s [-h] NAME"
    parser.add_argument("assistant", nargs=REMAINDER, metavar="NAME", help=f"one of {', '.join(ASSISTANTS)}")


def run(arguments: Namespace) -> int:
    assistant, event, code = " ".join(arguments.assistant), None, 0
    try:
        if assistant not in ASSISTANTS:
            raise ClonegateError("`hook` takes an assistant's name and no more", f"Give one of {', '.join(ASSISTANTS)}")
        event = read_event(sys.stdin.buffer.read(MOST_BYTES + 1))
        answer = answer_to(event, assistant)
    except Exception as error:
        answer = Answer(to_user=as_message([f"clonegate checked nothing: {explained(error)}"]))
        code = 0 if assistant in SHOW_MESSAGES else 1  # which reports the hook as failed, and stops nothing
    print(json.dumps(reply_of(assistant, event, answer)))  # in ASCII, so it is the same under any code page
    if answer.to_user:
        print(answer.to_user, file=sys.stderr)
    return code
