"""The letters' logits after each prompt, with transformers in batches of like length. Usage: letters.py MODEL PROMPTS"""
import json
import string
import sys
import time

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

name, prompts = sys.argv[1], json.load(open(sys.argv[2]))
device, dtype, size = ("cuda", torch.bfloat16, 64) if torch.cuda.is_available() else ("cpu", torch.float32, 8)
tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
model = AutoModelForCausalLM.from_pretrained(name, dtype=dtype).to(device).eval()
letters = [[tokenizer.encode(lead + letter, add_special_tokens=False)[-1] for lead in ("", " ")] for letter in string.ascii_uppercase]
order = sorted(range(len(prompts)), key=lambda row: len(prompts[row]))
logits = [None] * len(prompts)

with torch.inference_mode():
    model(**tokenizer(["warm up"], return_tensors="pt").to(device))
    started = time.perf_counter()
    for first in range(0, len(order), size):
        rows = order[first : first + size]
        batch = tokenizer([prompts[row] for row in rows], return_tensors="pt", padding=True, add_special_tokens=False).to(device)
        last = model(**batch, logits_to_keep=1, use_cache=False).logits[:, -1].float()
        for row, own in zip(rows, last[:, torch.tensor(letters)].logsumexp(2).tolist()):
            logits[row] = own
print(json.dumps(dict(seconds=time.perf_counter() - started, logits=logits)))
