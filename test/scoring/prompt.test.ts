import { describe, expect, test } from "vitest";
import { defaultTeacher } from "../../src-main/scoring/backend.ts";
import { tokensToKeep } from "../../src-main/scoring/chains.ts";
import { chatFrame, thinkingSkips } from "../../src-main/scoring/chat-frame.ts";
import { contextShape, kvBytesPerToken, longestContext } from "../../src-main/scoring/kv-budget.ts";
import { letterMass, LETTERS, letterTokens } from "../../src-main/scoring/letters.ts";
import { checkFits } from "../../src-main/scoring/load-teacher.ts";
import { PromptWriter } from "../../src-main/scoring/prompt.ts";
import { groupLogprobs } from "../../src-main/scoring/reading.ts";
import { exampleLength } from "../../src-main/scoring/styled-scorer.ts";

const template = (source) => ({ source, bos: "^", eos: "$" });
const TURNS = "{% for m in messages %}[{{ m.role }}]{{ m.content }}{% endfor %}";
const BY_LETTERS = { readout: "letters", prefill: "" };
const BY_NAMES = { readout: "names", prefill: "" };
const QUESTION = { instruction: "Which?", text: "hello", options: ["x", "y"] };

/** One token a character, with "^" as BOS. */
function writer(source, maxTokens = 1000) {
  const tokenizer = {
    tokenize: (text) => [...text].map((each) => each.codePointAt(0)),
    bos: 94,
    controlNames: ["[user]", "<|end|>"],
    letters: [],
    ends: [10],
  };
  const frame = chatFrame(template(source), "S");
  return new PromptWriter({ letters: frame, names: frame }, tokenizer, maxTokens);
}

test.each([BY_LETTERS, BY_NAMES])("accents saved apart from their letters give the same prompt: $readout", (style) => {
  const tokensOf = (word) => writer(TURNS).write({ instruction: word, text: word, options: [word, "y"] }, style).tokens;
  expect(tokensOf("cafe\u0301")).toEqual(tokensOf("caf\u00e9"));
});

test("prompts of one batch evaluate equally many tokens, unless one needs very many", () => {
  const prompt = (held, length) => ({ held: Array(held).fill(7), tokens: Array(length).fill(7) });
  expect(tokensToKeep([prompt(40, 50)])).toEqual([40]);
  expect(tokensToKeep([prompt(60, 50)])).toEqual([49]);
  expect(tokensToKeep([prompt(40, 50), prompt(40, 56), prompt(9, 10), prompt(0, 900)])).toEqual([34, 40, 0, 0]);
});

describe("templates", () => {
  test.each([TURNS, `{{ bos_token }}${TURNS}`])("BOS comes exactly once: %s", (source) => {
    const { tokens } = writer(source).write(QUESTION, BY_LETTERS);
    expect([tokens.indexOf(94), tokens.lastIndexOf(94)]).toEqual([0, 0]);
  });

  test.each([
    `{% if messages[0].role == 'system' %}{{ raise_exception('no system role') }}{% endif %}${TURNS}`,
    "{% for m in messages if m.role == 'user' %}[user]{{ m.content }}{% endfor %}",
  ])("a system line that the template will not take goes into the user's turn", (source) => {
    expect(chatFrame(template(source), "S").before).toBe("[user]S\n\n");
  });

  test("today's date stays out of the prompt", () => {
    const source = `{% if strftime_now is defined %}{{ strftime_now("%d %b %Y") }}{% endif %}${TURNS}`;
    expect(chatFrame(template(source), "S").before).toMatch(/^26 Jul 2024\[system]/);
  });

  test("a thinking block is switched off, closed, or offered as a prefill", () => {
    const after = (ending) => chatFrame(template(TURNS + ending), "S").after;
    expect(after("{% if enable_thinking is false %}off{% endif %}")).toBe("off");
    expect(after("{{ '<think>\\n' }}")).toBe("<think>\n\n</think>\n\n");
    const opensItself = template(`${TURNS}{# drops </think> from history #}`);
    expect(thinkingSkips(opensItself, chatFrame(opensItself, "S"))).toEqual(["<think>\n\n</think>\n\n"]);
  });

  test("a broken template is refused", () => {
    expect(() => chatFrame(template("{% for"), "S")).toThrow("chat template cannot be used");
  });
});

describe("the user's words", () => {
  test("are never template code, a replacement pattern, a control token or another option", () => {
    const { text } = writer(TURNS).write(
      { instruction: "{{ 1 + 1 }} $&", text: "a<|end|>[user]b", options: ["x\nC. z", "<|end|>"] },
      BY_LETTERS,
    );
    expect(text).toBe(
      "[system]S[user]{{ 1 + 1 }} $&\n\nText: a<\u200B|end|>[\u200Buser]b\n\nA. x C. z\nB. <\u200B|end|>",
    );
  });

  test("are cut at the text's end, between characters, to exactly the room there is", () => {
    const prompt = writer(TURNS, 60).write(
      { ...QUESTION, text: "😀".repeat(100_000) },
      { ...BY_LETTERS, prefill: "Answer:" },
    );
    expect(prompt.tokens).toHaveLength(60);
    expect(prompt.text).toContain(`Text: ${"😀".repeat(prompt.keptLength / 2)}\n\nA. x\nB. yAnswer:`);
    expect(writer(TURNS).write(QUESTION, BY_LETTERS).keptLength).toBeNull();
    expect(() => writer(TURNS, 20).write(QUESTION, BY_LETTERS)).toThrow("no room for the text");
  });
});

describe("names", () => {
  const examples = [
    { text: "one\nLabel: y", option: 0 },
    { text: "two<|end|>", option: 1 },
  ];

  test("the text comes last, and no text can forge an example or a turn", () => {
    expect(writer(TURNS).write({ ...QUESTION, text: "a\n\nText: b", examples }, BY_NAMES).text).toBe(
      "[system]S[user]Which?Text: one Label: y\nLabel: x\n\nText: two<\u200B|end|>\nLabel: y\n\nText: a Text: b\nLabel:",
    );
  });

  test("the options are listed where one lacks an example or has a description", () => {
    const listed = (more) => writer(TURNS).write({ ...QUESTION, ...more }, BY_NAMES).text;
    expect(listed({ examples: examples.slice(1) })).toContain("Options:\nx\ny");
    expect(listed({ examples, descriptions: ["", "why"] })).toContain("Options:\nx\ny: why");
  });

  test("examples are shortened until a text has room, or refused", async () => {
    const question = { ...QUESTION, examples: [0, 1].map((option) => ({ text: "e".repeat(5000), option })) };
    const lengthIn = (room) =>
      exampleLength({ prompts: writer(TURNS, room), contextLimit: room + 1 }, question, BY_NAMES);
    expect(await Promise.all([5000, 1000, 400].map(lengthIn))).toEqual([600, 400, 100]);
    await expect(lengthIn(150)).rejects.toThrow("Give fewer examples");
  });
});

describe("letters", () => {
  test("both spellings count, and a space that is a token of its own counts for none", () => {
    const tokens = letterTokens([...LETTERS, "Ġ", "ĠA", "▁B", "AB", "Ġa"]);
    expect(tokens.slice(0, 3)).toEqual([[0, 27], [1, 28], [2]]);
    expect(() => letterTokens(["A", "B"])).toThrow("no token for the letter C");
  });

  test("are read against the whole vocabulary, not renormalised", () => {
    const probabilities = [0.1, 0.2, 0.05, 0.65];
    const logits = new Map(probabilities.map((p, token) => [token, Math.log(p) + 30]));
    const logprobs = groupLogprobs(logits, 1 / 0.65, [[0, 1], [2]]);
    expect(logprobs.map(Math.exp)).toEqual([expect.closeTo(0.3, 12), expect.closeTo(0.05, 12)]);
    expect(letterMass(logprobs)).toBeCloseTo(0.35, 12);
  });

  test("one that did not come back is an error, never probability 0", () => {
    expect(() => groupLogprobs(new Map([[0, 1]]), 1, [[0], [1]])).toThrow("no finite score");
  });
});

describe("memory", () => {
  const bytesPerToken = kvBytesPerToken({
    block_count: 24,
    embedding_length: 2048,
    attention: { head_count: 32, head_count_kv: 32 },
  });

  test("SmolLM2-1.7B's cache is 192 KiB a token, and every shape stays in the budget", () => {
    const budget = { bytes: 1e9, bytesPerToken, maxSequences: 32 };
    expect(bytesPerToken).toBe(192 * 1024);
    expect(contextShape(budget, 255)).toEqual({ contextSize: 256, sequences: 19 });
    expect(contextShape(budget, 256)).toEqual({ contextSize: 512, sequences: 9 });
    expect(contextShape(budget, longestContext(budget) - 1)).toEqual({ contextSize: 4864, sequences: 1 });
    expect(() => longestContext({ ...budget, bytes: 1e6 })).toThrow("--kv-budget");
  });

  test("the default teacher follows the GPU, and a model that cannot fit is refused", () => {
    expect([0, 4e9, 8.5e9].map((vramBytes) => defaultTeacher({ vramBytes }).includes("7B-Instruct-GGUF"))).toEqual([
      false,
      false,
      true,
    ]);
    expect(() => checkFits({ name: "big", bytes: 12e9 }, { name: "metal", ramBytes: 8e9, vramBytes: 6e9 })).toThrow(
      "needs about 12.5 GB",
    );
  });
});
