"""Writes fixtures/teacher.json: SmolLM2-135M-Instruct's tokens and letter log-probabilities from transformers, in float32."""
import json
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
SYSTEM = "You answer multiple-choice questions. Reply with the letter of the best option and nothing else."
INSTRUCTION = "Which label fits the text best?"
QUESTIONS = [
    ("set an alarm for 6:45 tomorrow", ["weather", "alarm", "music"]),
    ("I was charged £1,250 twice — please refund it", ["card arrival", "double charge", "exchange rate", "pin reset", "top up"]),
    ("Ça ne marche pas 😡 全然ダメ", ["positive", "negative"]),
    ("line one\nline two\n\n   indented, isn't it?", ["poem", "code", "letter", "recipe", "news", "joke", "list", "other"]),
]

tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)
cases = []
for text, options in QUESTIONS:
    letters = "ABCDEFGH"[: len(options)]
    lettered = "\n".join(f"{letter}. {option}" for letter, option in zip(letters, options))
    messages = [dict(role="system", content=SYSTEM), dict(role="user", content=f"{INSTRUCTION}\n\nText: {text}\n\n{lettered}")]
    for prefill in ["", "Answer:"]:
        tokens = tokenizer.encode(tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False) + prefill)
        with torch.no_grad():
            everything = model(torch.tensor([tokens])).logits[0, -1].log_softmax(0)
        logprobs = [everything[tokenizer.encode(letter) + tokenizer.encode(" " + letter)].logsumexp(0).item() for letter in letters]
        cases.append(dict(question=dict(instruction=INSTRUCTION, text=text, options=options), prefill=prefill, tokens=tokens, logprobs=logprobs))

(Path(__file__).parent.parent / "fixtures" / "teacher.json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
