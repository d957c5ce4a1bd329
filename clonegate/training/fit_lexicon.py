"""IDF weights and skip-gram Word2Vec vectors, from the methods of the training projects."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from gensim.models import Word2Vec

from clonegate.features.lexicon import UNSEEN_WEIGHT, WEIGHT_STEPS, Lexicon, term_hashes
from clonegate.features.profile import profile_of, sentence_of
from clonegate.java.words import stable_hash
from clonegate.parallel import batches_of, map_batches
from clonegate.ragged import Array
from clonegate.records.methods import Method

DIMENSIONS = 48
LEAST_COUNT = 5
METHODS_IN_A_BATCH = 1000


def fit_lexicon(projects: Mapping[str, Sequence[Method]], seed: int) -> Lexicon:
    """A term's weight leaves out the project that uses it most, so that none is known better than a new one."""
    sentences: list[list[str]] = []
    by_project = []
    for name, methods in projects.items():
        counts: Counter[int] = Counter()
        for batch_sentences, batch_counts in read_methods(methods, f"reading {name}"):
            sentences += batch_sentences
            counts += batch_counts
        by_project.append(counts)
    total = sum(map(len, projects.values()))
    uses = {term: [project[term] for project in by_project] for term in set().union(*by_project)}
    spread = {term: sum(each) - max(each) for term, each in uses.items()}
    weights = {term: idf_weight(count, total) for term, count in spread.items() if count}
    terms = sorted(term for term, weight in weights.items() if weight < UNSEEN_WEIGHT)
    vectors = skip_gram(sentences, seed).wv
    holders = Counter(word for sentence in sentences for word in set(sentence))
    words = dict(sorted(zip(term_hashes(0, vectors.index_to_key), vectors.index_to_key, strict=True)))
    return Lexicon(
        np.array(terms, np.uint32),
        np.array([weights[term] for term in terms], np.uint8),
        np.array(list(words), np.uint32),
        np.array([idf_weight(holders[word], total) for word in words.values()], np.uint8),
        quantised(vectors[list(words.values())] - vectors.vectors.mean(axis=0)),
    )


def read_methods(methods: Sequence[Method], description: str) -> list[tuple[list[list[str]], Counter[int]]]:
    batches = batches_of(methods, METHODS_IN_A_BATCH)
    return list(map_batches(_read_batch, batches, description))


def skip_gram(sentences: list[list[str]], seed: int) -> Word2Vec:
    return repeatable_skip_gram(seed, sentences, vector_size=DIMENSIONS, window=5, min_count=LEAST_COUNT, epochs=5)


def repeatable_skip_gram(seed: int, sentences: list[list[str]] | None = None, **settings: int) -> Word2Vec:
    """One worker and a fixed hash, or the vectors would differ from run to run. Without sentences it is untrained."""
    return Word2Vec(sentences, sg=1, workers=1, seed=seed, hashfxn=stable_hash, **settings)


def quantised(vectors: Array) -> Array:
    return np.asarray(np.rint(127 * vectors / np.linalg.norm(vectors, axis=1, keepdims=True)), np.int8)


def idf_weight(count: int, total: int) -> int:
    return int(np.clip(round(WEIGHT_STEPS * np.log(total / count)), 1, UNSEEN_WEIGHT))


def _read_batch(methods: Sequence[Method]) -> tuple[list[list[str]], Counter[int]]:
    sentences = []
    counts: Counter[int] = Counter()
    for profile in map(profile_of, methods):
        name, local_names = (sorted(profile.bag(bag)) for bag in ("name_words", "local_names"))
        sentences.append([*name, *sentence_of(profile.steps), *local_names])
        for number, bag in enumerate(profile.bags):
            counts.update(term_hashes(number, bag))
    return sentences, counts
