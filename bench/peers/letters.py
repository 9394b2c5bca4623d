"""The letters' logits after each prompt, with transformers in batches of like length. Usage: letters.py MODEL PROMPTS"""
import json
import string
import sys
import time
import timeit

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer


def seconds_to_multiply(dtype):
    square = torch.ones(512, 512, dtype=dtype)
    return min(timeit.repeat(lambda: torch.nn.functional.linear(square, square), number=1, repeat=5))


name, prompts = sys.argv[1], json.load(open(sys.argv[2]))
# bfloat16 is the quicker type on some processors, and far the slower on others.
device, dtype, size = ("cuda", torch.bfloat16, 64) if torch.cuda.is_available() else ("cpu", min(torch.float32, torch.bfloat16, key=seconds_to_multiply), 8)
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
