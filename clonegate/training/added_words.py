"""Gives a repository's own words vectors among the shipped ones, which do not move."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from clonegate.features.lexicon import Lexicon, term_hashes
from clonegate.progress import track
from clonegate.ragged import Array, locate
from clonegate.records.methods import Method
from clonegate.training.fit_lexicon import LEAST_COUNT, idf_weight, quantised, read_methods, repeatable_skip_gram

EPOCHS = 5
# The shipped vectors were centred and scaled to length one. Skip-gram needs back a usual length, and one
# coordinate that all words share, by which it says how common a context is.
LENGTH, SHARED_COORDINATE = 2.0, 2.0


def with_words_of(methods: Sequence[Method], lexicon: Lexicon, seed: int) -> Lexicon:
    sentences = [sentence for batch, _ in read_methods(methods, "reading methods") for sentence in batch]
    vectors = new_vectors(sentences, lexicon, seed)
    if not vectors:
        return lexicon
    holders = Counter(word for sentence in sentences for word in set(sentence))
    weights = np.array([idf_weight(holders[word], len(sentences)) for word in vectors], np.uint8)
    words, order = np.unique(np.concatenate([lexicon.words, _hashes(list(vectors))]), return_index=True)
    return lexicon._replace(
        words=words,
        word_weights=np.concatenate([lexicon.word_weights, weights])[order],
        word_vectors=np.concatenate([lexicon.word_vectors, quantised(np.array(list(vectors.values())))])[order],
    )


def new_vectors(sentences: list[list[str]], lexicon: Lexicon, seed: int) -> dict[str, Array]:
    """Of the frequent words that the lexicon lacks. Skip-gram runs with the vectors of all the others locked."""
    size = lexicon.word_vectors.shape[1] + 1
    model = repeatable_skip_gram(seed, vector_size=size, min_count=LEAST_COUNT)
    model.build_vocab(sentences)
    words, vectors = model.wv.index_to_key, model.wv.vectors
    found = locate(lexicon.words, _hashes(words))
    is_new = found < 0
    if not is_new.any():
        return {}
    vectors[~is_new, :-1] = lexicon.word_vectors[found[~is_new]] * (LENGTH / 127)
    vectors[:, -1] = SHARED_COORDINATE
    model.wv.vectors_lockf = is_new.astype(np.float32)
    rates = np.linspace(model.alpha, model.min_alpha, EPOCHS + 1)
    for epoch in track(range(EPOCHS), EPOCHS, f"learning {is_new.sum():,} words"):
        start, end = rates[epoch : epoch + 2]
        model.alpha, model.min_alpha, model.min_alpha_yet_reached = start, end, start
        model.train(sentences, total_examples=len(sentences), epochs=1)
    return {words[at]: vectors[at, :-1] for at in np.flatnonzero(is_new)}


def _hashes(words: list[str]) -> Array:
    return np.array(term_hashes(0, words), np.uint32)
