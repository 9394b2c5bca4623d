"""What `credence calibrate` reports, vectorised, with an m-out-of-n bootstrap to keep its cost flat too. Usage: calibration.py FOLDER"""
import json
import sys

import numpy as np
import pyarrow.compute as pc
import pyarrow.json
from scipy import optimize, special

RESAMPLES, DRAWS, BINS = 1000, 5000, 10
random = np.random.default_rng(0)
validation, test = (pyarrow.json.read_json(f"{sys.argv[1]}/{split}.jsonl") for split in ("validation", "test"))


def group_of(table, source, kind):
    """Log-probabilities by option and row, padded so that no missing option has any weight."""
    rows = table.select(["source", "type", "gold_index", "teacher_option_logprobs"]).filter((pc.field("source") == source) & (pc.field("type") == kind))
    lists = rows["teacher_option_logprobs"].combine_chunks()
    counts = lists.value_lengths().to_numpy()
    padded = np.full((len(counts), counts.max()), -1e4)
    padded[np.arange(counts.max()) < counts[:, None]] = lists.flatten().to_numpy()
    return np.ascontiguousarray(padded.T), rows["gold_index"].to_numpy()


def scaled(scores, sharpness, shift):
    logits = scores * sharpness
    logits[1] += shift
    return special.log_softmax(logits, axis=0)


def fit(scores, gold, with_shift):
    rows = np.arange(len(gold))

    def loss(point):
        logprobs = scaled(scores, *point)
        errors = np.exp(logprobs)
        errors[gold, rows] -= 1
        return -logprobs[gold, rows].mean(), [np.vdot(errors, scores) / len(gold), errors[1].mean()]

    return optimize.minimize(loss, [0.5, 0], jac=True, method="L-BFGS-B", bounds=[(0.05, 4), (-8, 8) if with_shift else (0, 0)]).x


def measure(scores, gold, point, resamples):
    logprobs, rows = scaled(scores, *point), np.arange(len(gold))
    probabilities = np.exp(logprobs)
    confidence, correct = probabilities.max(0), probabilities.argmax(0) == gold
    each = np.stack([correct, -logprobs[gold, rows], (probabilities**2).sum(0) - 2 * probabilities[gold, rows] + 1])
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    gaps = np.bincount(bins, correct - confidence, BINS) / len(gold)
    cells = (bins[resamples] + BINS * np.arange(RESAMPLES)[:, None]).ravel()
    shrink = np.sqrt(resamples.shape[1] / len(gold))
    ece_of = lambda weights: np.bincount(cells, weights.ravel(), BINS * RESAMPLES).reshape(-1, BINS) / resamples.shape[1]
    eces = np.abs(gaps + shrink * (ece_of((correct - confidence)[resamples]) - gaps)).sum(1)
    means = [values.mean() + shrink * (values[resamples].mean(1) - values.mean()) for values in each[1:]]
    perfect = lambda: np.abs(shrink * ece_of((random.random(resamples.shape) < confidence[resamples]) - confidence[resamples])).sum(1).mean()
    return dict(ece=np.abs(gaps).sum(), means=each.mean(1).tolist(), intervals=np.quantile([eces, *means], [0.025, 0.975], axis=1).tolist()), perfect


groups = []
for key in validation.group_by(["source", "type"]).aggregate([]).sort_by([("source", "ascending"), ("type", "ascending")]).to_pylist():
    fitted, (scores, gold) = (group_of(table, key["source"], key["type"]) for table in (validation, test))
    points = [(1, 0), fit(*fitted, False)] + ([fit(*fitted, True)] if key["type"] == "noul" else [])
    resamples = random.integers(len(gold), size=(RESAMPLES, min(DRAWS, len(gold))))
    last, perfect = [measure(scores, gold, point, resamples) for point in points][-1]
    groups.append(dict(last, temperature=1 / points[-1][0], perfect=perfect()))
print(json.dumps(groups))
