"""Writes fixtures/worth.json from sentence-transformers, scikit-learn and scipy."""
import json
from pathlib import Path

import numpy as np
from scipy.special import softmax
from scipy.stats import hypergeom
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

ROOT = Path(__file__).parent.parent.parent
TEXTS = ["set an alarm for 6:45", "Ça ne marche pas 😡 全然ダメ", "", "I was charged £1,250 twice — please refund it.\n\nThanks!"]
encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
short = lambda vectors: np.round(np.array(vectors, dtype=float)[:, :12], 6).tolist()
states = encoder.encode(["query: " + text for text in TEXTS], output_value="token_embeddings")
pooled = lambda pool: short([(pool(state) / pool(state).norm()).numpy() for state in states])
vectors = dict(
    texts=TEXTS,
    mean=short(encoder.encode(TEXTS)),
    cls=pooled(lambda state: state[0]),
    max=pooled(lambda state: state.max(0).values),
    lasttoken=pooled(lambda state: state[-1]),
)

read = lambda split: [json.loads(line) for line in open(ROOT / "resources/sample/massive_en" / f"{split}.jsonl")]
train, test = read("train"), read("test")
embed = lambda rows: encoder.encode([row["text"] for row in rows]).astype(float)
model = LogisticRegression(C=10, tol=1e-9, max_iter=5000).fit(embed(train), [row["label"] for row in train])
probabilities = model.predict_proba(embed(test))
right = model.classes_[probabilities.argmax(1)] == [row["label"] for row in test]
sample = dict(accuracy=right.mean(), confidence=probabilities.max(1).mean(), auroc=roc_auc_score(right, probabilities.max(1)))

random = np.random.default_rng(5)
gold = np.where(np.arange(240) % 6 == 0, -1, random.integers(0, 4, 240))
logits = np.round(random.normal(size=(240, 4)) + 2.2 * (gold[:, None] == np.arange(4)), 3)
confidence, right = softmax(logits, axis=1).max(1), logits.argmax(1) == gold
bins = np.minimum(9, (confidence * 10).astype(int))
threshold = min(each for each in confidence if right[confidence >= each].mean() >= 0.9)
figures = dict(
    accuracy=right.mean(),
    accuracyInScope=right[gold >= 0].mean(),
    ece=sum(abs((right - confidence)[bins == each].sum()) for each in range(10)) / 240,
    overconfidence=confidence.mean() - right.mean(),
    auroc=roc_auc_score(right, confidence),
    aurocOutOfScope=roc_auc_score(gold >= 0, confidence),
    confidenceOutOfScope=confidence[gold < 0].mean(),
    threshold=threshold,
    accepted=(confidence >= threshold).mean(),
    leaked=int((confidence[gold < 0] >= threshold).sum()),
)

cases = [(3, 10000, 476, 200), (0, 50, 3, 20), (12, 300, 16, 250), (40, 100000, 4951, 1000), (5, 20, 15, 12), (700, 9000, 4500, 1500)]
result = dict(
    vectors=vectors,
    sample=sample,
    judged=dict(logits=logits.tolist(), gold=gold.tolist(), figures=figures),
    hypergeometric=[[*case, hypergeom.cdf(*case)] for case in cases],
)
(ROOT / "test/fixtures/worth.json").write_text(json.dumps(result, separators=(",", ":")) + "\n")
