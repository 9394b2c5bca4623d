"""The classifier side of the study with sentence-transformers and scikit-learn. Usage: worth.py TRAIN TEST"""
import json
import sys

import numpy as np
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression

train, test = ([json.loads(line) for line in open(path)] for path in sys.argv[1:])
train = [row for row in train if row["label"] != "oos"]
encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
x, x_test = (encoder.encode([row["text"] for row in rows], batch_size=128) for rows in (train, test))
y, y_test = (np.array([row["label"] for row in rows]) for rows in (train, test))
by_class = [np.flatnonzero(y == label) for label in np.unique(y)]
random = np.random.default_rng(0)


def accuracy(rows):
    model = LogisticRegression(C=10, max_iter=1000).fit(x[rows], y[rows])
    return (model.classes_[model.predict_proba(x_test).argmax(1)] == y_test)[y_test != "oos"].mean()


draw = lambda k: np.concatenate([random.permutation(rows)[:k] for rows in by_class])
print(json.dumps([np.mean([accuracy(draw(k)) for _ in range(5)]) for k in (1, 2, 5, 10, 20)] + [accuracy(np.arange(len(y)))]))
