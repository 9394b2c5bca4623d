"""Writes fixtures/teacher.json and names.json: SmolLM2-135M-Instruct's log-probabilities from transformers, in float32."""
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

# Names: the whole token tree, with no branch skipped. "order" is the start of two others.
NAMES = ["order", "order status", "order status change", "play music", "play game", "weather"]
EXAMPLES = ["get me more soap", "where is my parcel", "mark it as sent", "put on some jazz", "start chess", "is it cold out"]
ends = [token for piece, token in tokenizer.get_vocab().items() if piece.startswith("Ċ")] + [tokenizer.eos_token_id]
paths = [tokenizer.encode(" " + name) + ["end"] for name in NAMES]
messages = [dict(role="system", content="You label texts."), dict(role="user", content=INSTRUCTION)]
start = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
start += "".join(f"Text: {text}\nLabel: {name}\n\n" for text, name in zip(EXAMPLES, NAMES))
cases = []
for text in ["has my order shipped yet", "I want to buy a lamp", "play me a song", "will it snow"]:
    prompt = tokenizer.encode(f"{start}Text: {text}\nLabel:")
    logprobs = []
    for path in paths:
        with torch.no_grad():
            steps = model(torch.tensor([prompt + path[:-1]])).logits[0, len(prompt) - 1 :].log_softmax(1)
        total = 0
        for depth, step in enumerate(steps):
            forks = {other[depth] for other in paths if other[:depth] == path[:depth]}
            weights = {fork: step[ends if fork == "end" else [fork]].logsumexp(0) for fork in forks}
            total += weights[path[depth]] - (torch.stack(list(weights.values())).logsumexp(0) if depth else 0)
        logprobs.append(total.item())
    examples = [dict(text=text, option=option) for option, text in enumerate(EXAMPLES)]
    question = dict(instruction=INSTRUCTION, text=text, options=NAMES, examples=examples)
    cases.append(dict(question=question, readout="names", prefill="", logprobs=logprobs))
(Path(__file__).parent.parent / "fixtures" / "names.json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
