"""The option-order mixture in vectorised numpy: the peer in benchmarks, and the tests' reference.

Usage: python mixture.py SCENARIO ESTIMATION_PREFIX APPLICATION_PREFIX ORDERS RESULT.json
"""
import json
import sys

import numpy as np
from scipy.special import log_ndtr, ndtri, softmax


def load(prefix, orders):
    """Probabilities as [row, order, option], and the gold labels."""
    files = [[json.loads(line) for line in open(prefix + "".join(map(str, order)) + ".jsonl")] for order in orders]
    p = np.stack([softmax(np.array([row["scores"] for row in rows]), 1)[:, order] for rows, order in zip(files, orders)], 1)
    p[p == 1], p[p == 0] = 1 - 1e-6, 1e-6
    return p, np.array([row.get("label", row.get("answer")) for row in files[0]])


def posterior(z, m):
    """Arrays are [row, part, state, k]."""
    sd = np.sqrt(m["sigma"])
    x = z[:, None, None, :]
    log_density = -0.5 * ((x - m["mu"]) / sd) ** 2 - np.log(sd * np.sqrt(2 * np.pi))
    if "left_censor" in m:
        log_density = np.where(x <= m["left_censor"], log_ndtr((m["left_censor"] - m["mu"]) / sd), log_density)
        log_density = np.where(x >= m["right_censor"], log_ndtr((m["mu"] - m["right_censor"]) / sd), log_density)
    tied = np.log(m["lambda"] * m["pi"]) + log_density[:, 0].sum(2)
    free = np.log(m["rho"]) + log_density[:, 1]
    each = np.logaddexp(free[:, 0], free[:, 1])
    whole = np.log1p(-m["lambda"]) + each.sum(1)
    total = np.logaddexp(np.logaddexp(tied[:, 0], tied[:, 1]), whole)
    return np.exp(tied - total[:, None]), np.exp(whole - total), np.exp(free - each[:, None]), total.mean()


def step(z, m):
    xi, w, q, _ = posterior(z, m)
    weight = np.stack([np.broadcast_to(xi[:, :, None], q.shape), w[:, None, None] * q], 1)
    value, spread = z[:, None, None, :], 0
    if "left_censor" in m:
        sd = np.sqrt(m["sigma"])
        for bound, sign in [(m["left_censor"], 1), (m["right_censor"], -1)]:
            a = sign * (bound - m["mu"]) / sd
            hazard = np.exp(-0.5 * a * a - 0.5 * np.log(2 * np.pi) - log_ndtr(a))
            beyond = (sign * z <= sign * bound)[:, None, None, :]
            value = np.where(beyond, m["mu"] - sign * sd * hazard, value)
            spread = np.where(beyond, m["sigma"] * (1 - a * hazard - hazard**2), spread)
    total = weight.sum(0)
    mu = (weight * value).sum(0) / total
    sigma = (weight * ((value - mu) ** 2 + spread)).sum(0) / total
    return {**m, "lambda": xi.sum(1).mean(), "pi": xi.sum(0) / xi.sum(), "rho": total[1] / w.sum(), "mu": mu, "sigma": sigma}


def fit(p, options, censor=0.01):
    z = ndtri(p)
    upper = z > np.median(z, 0)
    halves = [np.ma.array(z, mask=~upper), np.ma.array(z, mask=upper)]
    pi = np.array([1 / options, 1 - 1 / options])
    m = {"lambda": 0.5, "pi": pi, "rho": np.repeat(pi[:, None], z.shape[1], 1),
         "mu": np.array([[half.mean(0) for half in halves]] * 2), "sigma": np.array([[half.var(0) for half in halves]] * 2)}
    for _ in range(50):
        m = step(z, m)
    if censor:
        m["left_censor"], m["right_censor"] = ndtri(np.quantile(p, [censor, 1 - censor], axis=0))
        for _ in range(50):
            m = step(z, m)
    return m


def apply(p, m):
    xi, w, q, _ = posterior(ndtri(p), m)
    yes = m["mu"][0 if m["lambda"] > 0.5 else 1].mean(1).argmax()
    orders = p.shape[1]
    counts = np.eye(orders + 1)[np.zeros(len(p), int)]
    for k in range(orders):
        counts = counts * q[:, 1 - yes, k, None] + np.roll(counts, 1, 1) * q[:, yes, k, None]
    return xi[:, yes] + w * counts[:, (orders + 1) // 2 :].sum(1), w * counts[:, 1:-1].sum(1)


def mixture_input(p, orders, scenario, option):
    return p[:, np.argsort(orders[:, option]) if scenario == "mcq" else slice(None), option]


def analyse(scenario, estimation, application, gold, orders, censor=0.01):
    options = orders.shape[1]
    mixtures = [fit(mixture_input(estimation, orders, scenario, c), options, censor) for c in range(1 if scenario == "mcq" else options)]
    applied = [apply(mixture_input(application, orders, scenario, c), mixtures[c % len(mixtures)]) for c in range(options)]
    majority, inconsistent = np.transpose(applied, (1, 2, 0))
    thresholds = [(1 - m["lambda"]) * (1 - m["rho"].prod(1).sum()) for m in mixtures]
    shown = np.take_along_axis(estimation, np.argsort(orders, 1)[None], 2)
    prior = softmax(np.log(shown).mean(1), 1).mean(0)
    accuracy = lambda scores: (scores.argmax(-1).T == gold).mean(-1).tolist()
    return dict(
        GMM_scores=majority.tolist(), inconsistent_scores=inconsistent.tolist(), thresholds=thresholds[0] if scenario == "mcq" else thresholds,
        GMM_acc=accuracy(majority), Avg_acc=accuracy(application.mean(1)), MV_acc=accuracy(np.eye(options)[application.argmax(2)].sum(1)),
        PriDe_acc=accuracy(application[:, 0] / prior), Pooled_acc=accuracy(np.log(application).mean(1)), raw_accs=accuracy(application),
    )


if __name__ == "__main__":
    scenario, estimation_prefix, application_prefix, order_list, result_path = sys.argv[1:]
    orders = np.array([list(map(int, order)) for order in order_list.split(";")])
    with open(result_path, "w") as result:
        json.dump(analyse(scenario, load(estimation_prefix, orders)[0], *load(application_prefix, orders), orders), result)
