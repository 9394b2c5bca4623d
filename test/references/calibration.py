"""Writes fixtures/calibration.json: seeded rows, and what scipy and scikit-learn make of them."""
import json
from pathlib import Path

import numpy as np
from scipy import optimize, special, stats
from sklearn.metrics import brier_score_loss, log_loss

rng = np.random.default_rng(7)


def rows(source, kind, count, skill, sharpness, lean=0.0):
    made = []
    for _ in range(count):
        options = 2 if kind == "noul" else int(rng.integers(3, 9))
        gold = int(rng.integers(options))
        logits = rng.normal(size=options) + skill * (np.arange(options) == gold)
        logits = sharpness * logits + lean * (np.arange(options) == 1)
        logprobs = special.log_softmax(logits) + np.log(rng.uniform(0.6, 1))
        made.append(dict(source=source, type=kind, gold=gold, logprobs=logprobs.round(4).tolist()))
    return made


def probabilities(row, temperature, shift):
    scores = np.array(row["logprobs"]) / temperature
    scores[1] += shift
    return special.log_softmax(scores)


def fit(group, with_shift):
    loss = lambda x: -np.mean([probabilities(r, x[0], x[1])[r["gold"]] for r in group])
    bounds = [(0.25, 20), (-8, 8) if with_shift else (0, 0)]
    return optimize.minimize(loss, [2, 0], method="Nelder-Mead", bounds=bounds, options=dict(xatol=1e-9, fatol=1e-14)).x


def ece(confidence, correct, axis=None):
    edges = np.linspace(0, 1, 11)
    gaps = stats.binned_statistic(confidence, correct - confidence, "sum", edges).statistic
    return np.abs(gaps).sum() / len(correct)


def measure(group, temperature, shift):
    padded = np.array([np.pad(np.exp(probabilities(r, temperature, shift)), (0, 8 - len(r["logprobs"]))) for r in group])
    gold = np.array([r["gold"] for r in group])
    confidence, correct = padded.max(1), (padded.argmax(1) == gold).astype(float)
    figures = dict(
        acc=correct.mean(),
        ece=ece(confidence, correct),
        logLoss=log_loss(gold, padded, labels=range(8)),
        brier=brier_score_loss(gold, padded, labels=range(8), scale_by_half=False),
    )
    return figures, confidence, correct


CASES = [  # source, type, validation rows, skill, sharpness, lean
    ("over", "choice", 90, 2, 5, 0),
    ("over", "noul", 80, 1.5, 4, -5),
    ("thirty", "choice", 30, 2, 0.8, 0),
    ("twenty-nine", "choice", 29, 1, 3, 0),
    ("twenty-nine", "noul", 10, 1, 2, 2),
    ("wrong", "choice", 40, -2, 2, 0),
]
validation = [r for s, t, n, *rest in CASES for r in rows(s, t, n, *rest)]
test = [r for s, t, n, *rest in CASES for r in rows(s, t, 80, *rest)]
groups = []
for source, kind, count, *_ in CASES:
    basis = [r for r in validation if r["type"] == kind and (count < 30 or r["source"] == source)]
    reported = [r for r in test if (r["source"], r["type"]) == (source, kind)]
    temperature, shift = fit(basis, kind == "noul")
    dial = fit(basis, False)[0]
    raw, (calibrated, confidence, correct) = measure(reported, 1, 0)[0], measure(reported, temperature, shift)
    interval = stats.bootstrap((confidence, correct), ece, paired=True, vectorized=False, method="percentile", rng=rng)
    perfect = np.mean([ece(confidence, (rng.random(len(confidence)) < confidence) * 1.0) for _ in range(5000)])
    groups.append(dict(
        source=source, type=kind, fit="own" if count >= 30 else "pooled",
        close=dict(temperature=temperature, shift=shift, dialOnlyTemperature=dial, eceDialOnly=measure(reported, dial, 0)[0]["ece"],
                   **{k + "Raw": v for k, v in raw.items()}, **{k + "Calibrated": v for k, v in calibrated.items()}),
        eceInterval=list(interval.confidence_interval), eceIfPerfect=perfect,
    ))

target = Path(__file__).parent.parent / "fixtures" / "calibration.json"
target.write_text(json.dumps(dict(groups=groups, validation=validation, test=test), separators=(",", ":")) + "\n")
