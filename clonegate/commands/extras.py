"""The `train` extra, which only the commands that fit models need."""

from importlib.util import find_spec

from clonegate.errors import ClonegateError


def require_train_extra(job: str) -> None:
    if not (find_spec("gensim") and find_spec("sklearn")):
        raise ClonegateError(
            f"{job} needs gensim and scikit-learn",
            'In a checkout of clonegate, run `pip install ".[train]"`',
        )
