"""Times embedding and the regression apart. Usage: classifier.py FOLDER"""
import json
import sys
import time

import numpy as np
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression

rows = json.load(open(f"{sys.argv[1]}/rows.json"))
training = np.fromfile(f"{sys.argv[1]}/train.bin", np.float32).reshape(len(rows["gold"]), -1)
encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
encoder.encode(["warm up"])

started = time.perf_counter()
vectors = encoder.encode(rows["texts"], batch_size=128)
embedded = time.perf_counter()
model = LogisticRegression(C=10, max_iter=1000).fit(training, rows["gold"])
fit = time.perf_counter() - embedded
accuracy = model.score(vectors, rows["testGold"][: len(vectors)])
print(json.dumps(dict(embedding=embedded - started, fit=fit, accuracy=accuracy, first=vectors[0].tolist())))
