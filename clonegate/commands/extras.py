"""The extras, which only some commands need."""

import sys
from importlib.util import find_spec

from clonegate.errors import ClonegateError
from clonegate.installation import NEWEST_TRAINING_PYTHON, install_command, training_installation


def require_extra(extra: str, job: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise ClonegateError(f"{job} needs clonegate's `{extra}` extra", f"Run `{install_command(extra)}`")


def require_train_extra(job: str) -> None:
    if sys.version_info[:2] > NEWEST_TRAINING_PYTHON and not find_spec("gensim"):
        install, command = training_installation()
        raise ClonegateError(
            f"{job} needs gensim, which cannot be installed on Python {sys.version_info[0]}.{sys.version_info[1]}",
            f"Run `{install}`, and use `{command}` for this job",
        )
    require_extra("train", job, "gensim", "sklearn")
