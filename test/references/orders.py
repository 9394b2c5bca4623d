"""Writes fixtures/orders.json: seeded scores, and what numpy, scipy and scikit-learn make of them."""
import itertools
import json
import sys
from pathlib import Path

import numpy as np
from scipy import special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

root = Path(__file__).parent.parent.parent
sys.path.insert(0, str(root / "bench" / "peers"))
from mixture import analyse

rng = np.random.default_rng(3)


def simulate(rows, orders):
    """Scores as shown, [order, row, position], with a position bias and a label bias."""
    options = orders.shape[1]
    gold = rng.integers(options, size=rows)
    belief = 2.5 * np.eye(options)[gold] * rng.uniform(0, 2, (rows, 1)) + rng.normal(size=(rows, options)) + np.linspace(0, 0.8, options)
    shown = [belief[:, np.argsort(order)] + np.linspace(1, 0, options) + 0.7 * rng.normal(size=belief.shape) for order in orders]
    return np.round(shown, 2), gold


def probabilities(shown, orders):
    return np.stack([special.softmax(scores, 1)[:, order] for scores, order in zip(shown, orders)], 1)


def features(p, k):
    mean = p.mean(1)
    pooled = special.softmax(np.log(p).mean(1), 1)
    return {
        "Conf": (p[:, k].max(1), -1), "Ent": (stats.entropy(p[:, k], axis=1), 1),
        "KL": (stats.entropy(p, mean[:, None], axis=2).mean(1), 1), "Var": (p.var(1).mean(1), 1), "Avg Conf": (mean.max(1), -1),
        "Cons Pre": (np.ptp(p.argmax(2), axis=1) > 0, 1), "Pooled": (pooled[np.arange(len(p)), p[:, k].argmax(1)], -1),
    }


def abstention(train, train_gold, test, gold, gmm, k):
    wrong = test[:, k].argmax(1) != gold
    figures = {}
    for name, (value, sign) in {"GMM": (np.max(gmm["inconsistent_scores"], 1), 1), **features(test, k)}.items():
        threshold = {"GMM": gmm["thresholds"], "Cons Pre": 1}.get(name)
        if threshold is None:
            seen = features(train, k)[name][0]
            right = (train.mean(1) if name == "Avg Conf" else train[:, k]).argmax(1) == train_gold
            threshold = max(np.percentile(seen, np.arange(1, 101)), key=lambda t: ((sign * seen < sign * t) == right).mean())
        declined = sign * value >= sign * threshold
        figures[name] = dict(retainedAccuracy=1 - wrong[~declined].mean(), f1=f1_score(wrong, declined), auroc=roc_auc_score(wrong, sign * value))
    return figures


cases = {}
for scenario, orders in dict(classification=list(itertools.permutations(range(3))), mcq=[np.roll(range(4), shift) for shift in range(4)]).items():
    orders = np.array(orders)
    (train, train_gold), (test, gold) = simulate(157, orders), simulate(80, orders)
    p_train, p_test = probabilities(train, orders), probabilities(test, orders)
    case = dict(orders=orders.tolist(), train=dict(shown=train.tolist(), gold=train_gold.tolist()), test=dict(shown=test.tolist(), gold=gold.tolist()))
    case["plain"], case["censored"] = (analyse(scenario, p_train, p_test, gold, orders, censor) for censor in [None, 0.05])
    if scenario == "mcq":
        case["abstention"] = [abstention(p_train, train_gold, p_test, gold, case["censored"], k) for k in range(4)]
    cases[scenario] = case

x = rng.normal(size=(60, 4)).round(2)
y = (x[:, :3] + rng.normal(size=(60, 3))).argmax(1)
logistic = dict(x=x.tolist(), y=y.tolist(), probabilities=LogisticRegression(C=10, tol=1e-12, max_iter=10000).fit(x, y).predict_proba(x[:8]).tolist())

wrong = rng.random(300) < 0.3
scores = np.round([wrong + rng.normal(size=300), 0.6 * wrong + rng.normal(size=300)], 1)
gap = lambda first, second, wrong: roc_auc_score(wrong, first) - roc_auc_score(wrong, second)
spread = stats.bootstrap((*scores, wrong), gap, paired=True, vectorized=False, n_resamples=4000, method="percentile", rng=rng).standard_error
roc = dict(wrong=wrong.astype(int).tolist(), scores=scores.tolist(), auroc=roc_auc_score(wrong, scores[0]), difference=gap(*scores, wrong), standardError=spread)

points = [1e-310, 1e-300, 1e-20, 1e-6, 0.02463362768686559, 0.13, 0.3, 0.5, 0.9, 1 - 1e-6, 1 - 1e-15]
tails = [[b, special.log_ndtr(b), *stats.truncnorm(-np.inf, b).stats("mv")] for b in [-30.0, -6.0, -2.0, -1.99, -1.0, 0.0, 2.0, 12.0]]
normal = dict(quantiles=[[p, special.ndtri(p)] for p in points], tails=np.array(tails).tolist())

rounded = json.loads(json.dumps(cases), parse_float=lambda text: float(f"{float(text):.11g}"))
(root / "test" / "fixtures" / "orders.json").write_text(json.dumps(dict(**rounded, logistic=logistic, roc=roc, normal=normal), separators=(",", ":")) + "\n")
