"""Fit the linear classifier behind `builtin`."""

import hashlib
import random
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from bunraku.language.bank import LANGUAGES, SPOKEN_INTENTS, Example
from bunraku.language.classifier import Classifier, Feature, canonical, features, keys_of
from bunraku.motion.intent import Intent
from training.planner.variations import fragment, plain_clauses, varied

STRENGTH = 4.0
LEAST_SENTENCES = 2
DROPPED_WORDS = 0.4

_EXPLAIN = SPOKEN_INTENTS.index(Intent.EXPLAIN)


def fit_classifier(examples: Sequence[Example]) -> Classifier:
    """Each sentence is seen as written, varied, and without some of its words.

    The last makes the features for negation, contrast and quotation carry weight of their own.
    """
    dice = random.Random(0)
    plain = {language: plain_clauses(examples, language) for language in LANGUAGES}
    written = [features(canonical(e.text)) for e in examples]
    others = [features(canonical(varied(e, plain[e.language], dice))) for e in examples]
    thinned = [
        [f for f in row if not f.is_gram or dice.random() > DROPPED_WORDS] for row in written
    ]
    bits = (
        fragment(e, dice)
        for e in examples
        if e.intent is Intent.EXPLAIN and len(e.text.encode()) > 45
    )
    plain_bits = [row for row in map(features, map(canonical, bits)) if not _has_cue(row)]
    seen = np.concatenate([np.unique(keys_of(f.name for f in row)) for row in written])
    keys, counts = np.unique(seen, return_counts=True)
    keys = keys[counts >= LEAST_SENTENCES]

    labels = np.array([SPOKEN_INTENTS.index(e.intent) for e in examples])
    matrix = _matrix([*written, *others, *thinned, *plain_bits], keys)
    gains = _gains(matrix[: len(examples)], labels)
    model = LogisticRegression(C=STRENGTH, max_iter=300, tol=1e-4)
    model.fit(matrix @ sparse.diags(gains), np.array([*labels] * 3 + [_EXPLAIN] * len(plain_bits)))
    weights = model.coef_.T * gains[:, None]
    step = float(np.abs(weights).max() / 127)
    steps = np.rint(weights / step).astype(np.int8)
    used = steps.any(axis=1)
    version = hashlib.sha256(steps.tobytes()).hexdigest()[:8]
    return Classifier(version, keys[used], steps[used], step, model.intercept_.astype(float))


def _has_cue(row: list[Feature]) -> bool:
    return any(feature.name.startswith("first:") for feature in row)


def _matrix(rows: Sequence[list[Feature]], keys: np.ndarray) -> sparse.csr_matrix:
    found = keys_of(feature.name for row in rows for feature in row)
    columns = np.searchsorted(keys, found) % len(keys)
    values = np.array([feature.value for row in rows for feature in row])
    numbers = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    known = keys[columns] == found
    entries = values[known], (numbers[known], columns[known])
    return sparse.csr_matrix(entries, shape=(len(rows), len(keys)))


def _gains(matrix: sparse.csr_matrix, labels: np.ndarray) -> np.ndarray:
    """A feature that is spread evenly over the intents is held back more than a telling one."""
    classes = np.eye(len(SPOKEN_INTENTS))[labels]
    counts, prior = (matrix != 0).T @ classes, classes.mean(axis=0)
    shares = (counts + 2 * prior) / (counts.sum(axis=1, keepdims=True) + 2)
    return np.sqrt(2.5 * ((shares * np.log(shares / prior)).sum(axis=1) + 0.1))
