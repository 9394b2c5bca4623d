import { describe, expect, test } from "vitest";
import { ordersToScore } from "../../src-main/formats/orders/order-list.ts";
import { openQuestionTable, questionFile } from "../../src-main/formats/orders/question-table.ts";
import { jsonl, scratchFile } from "../support/scratch.ts";

async function read(name, content, settings = {}) {
  const table = await openQuestionTable(questionFile(scratchFile(name, content), settings), settings);
  return (await Array.fromAsync(table.questions())).map(({ text, options, gold }) => [text, options.join("|"), gold]);
}

describe("multiple-choice tables", () => {
  const EXPECTED = [
    ["q1", "red|it's blue|green", 0],
    ["q2", "cat|dog|eel", 2],
  ];
  const rows = (optionsOf, answers) =>
    jsonl(
      EXPECTED.map(([question, options], row) => ({
        question,
        category: "misc",
        ...optionsOf(options.split("|")),
        answer: answers[row],
      })),
    );

  test.each([
    ["a list, with indexes", "a.jsonl", rows((choices) => ({ choices }), [0, 2])],
    ["a list, counted from 1", "a.jsonl", rows((choices) => ({ choices }), [1, 3])],
    [
      "texts and labels, with letters",
      "a.jsonl",
      rows((text) => ({ choices: { text, label: [..."ABC"] } }), ["A", "(c)"]),
    ],
    ["a lettered object, with texts", "a.jsonl", rows(([A, B, C]) => ({ options: { C, A, B } }), ["Red ", "eel"])],
    ["columns", "a.csv", "Question,A,B,C,Answer\nq1,red,it's blue,green,a\nq2,cat,dog,eel,C"],
    ["named columns", "a.csv", "question,opa,opb,opc,opd,cop\nq1,red,it's blue,green,,0\nq2,cat,dog,eel,,2"],
    [
      "lists as pandas saves them",
      "a.csv",
      `question,options,answer\nq1,"['red', ""it's blue"", 'green']",0\nq2,"['cat', 'dog', 'eel']",2`,
    ],
  ])("%s", async (_, name, content) => {
    expect(await read(name, content)).toEqual(EXPECTED);
  });

  test("a passage goes with its question", async () => {
    expect((await read("a.csv", "context,question,A,B,answer\np,q,x,y,A"))[0][0]).toBe("context: p\nquestion: q");
  });

  test("an answer that could be an option or an index is never guessed", async () => {
    const table = "question,A,B,C,answer\n1+1,2,1,0,2";
    await expect(read("a.csv", table)).rejects.toThrow(
      /line 2: the answer "2" could be an option's text or its index.*--answer-as/,
    );
    expect((await read("a.csv", table, { answerAs: "text" }))[0][2]).toBe(0);
    expect((await read("a.csv", `${table}\n3+4,5,7,9,7`)).map(([, , gold]) => gold)).toEqual([0, 1]);
  });

  test.each([
    ["question,A,B,C,answer\nq,x,y,z,A\nq,x,y,,A", /line 3: the row has 2 options and the first has 3/],
    ["question,A,B,C,answer\nq,x,,z,A", /line 2: option 2 is empty/],
    ["question,A,B,answer\nq,x,y,E", /line 2: the answer "E" is none of the options "x", "y"/],
    ["question,options\nq,x or y", /line 2: "options" must be a list/],
  ])("bad table %# is refused", async (content, message) => {
    await expect(read("a.csv", content)).rejects.toThrow(message);
  });
});

describe("classification tables", () => {
  test("the options default to the sorted labels, and an unlabelled row keeps its place", async () => {
    expect(await read("a.csv", "text,label\none,pos\ntwo,\nthree,neg\nfour,POS\nfive,pos")).toEqual([
      ["one", "neg|pos", 1],
      ["two", "neg|pos", null],
      ["three", "neg|pos", 0],
      ["four", "neg|pos", 1],
      ["five", "neg|pos", 1],
    ]);
  });

  test("a numeric label that is one of the options means that option", async () => {
    const rows = jsonl([1, 4].map((label) => ({ text: "t", label })));
    expect((await read("a.jsonl", rows, { options: [..."12345"] })).map(([, , gold]) => gold)).toEqual([0, 3]);
  });

  test("given options keep their order, labels may index them, and several columns make one text", async () => {
    const settings = { options: ["yes", "no"], text: "premise,hypothesis" };
    expect(await read("a.csv", "premise,hypothesis,label\np,h,1\np,h,0", settings)).toEqual(
      [1, 0].map((gold) => ["premise: p\nhypothesis: h", "yes|no", gold]),
    );
  });
});

test("--orders takes a count of shifts, a word or a list", () => {
  expect(ordersToScore("2", 3)).toEqual([
    [0, 1, 2],
    [2, 0, 1],
  ]);
  expect(ordersToScore("012; 1,0,2", 3)).toEqual([
    [0, 1, 2],
    [1, 0, 2],
  ]);
  expect(() => ordersToScore("4", 3)).toThrow("only 3 cyclic shifts");
  expect(() => ordersToScore("all", 12)).toThrow("more than 720 orders");
});
