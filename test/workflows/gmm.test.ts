import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { call } from "../../src-main/api/index.ts";
import { credence, credenceJson } from "../support/cli.ts";
import { largestGap, orderFiles, reference } from "../support/order-files.ts";
import { readJsonl, scratch, scratchFile, testContext } from "../support/scratch.ts";

const CENSORED = { useCensor: true, censorRatio: 0.05 };
const gmm = (input, context = testContext()) => call("gmm", { scenario: "mcq", ...input }, context);
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

function expectNumpy(result, expected) {
  for (const [key, value] of Object.entries(expected)) expect(largestGap(result[key], value), key).toBeLessThan(1e-8);
}

test.each([
  ["classification", "plain"],
  ["classification", "censored"],
  ["mcq", "plain"],
  ["mcq", "censored"],
])("gmm %s, %s, equals numpy", async (scenario, kind) => {
  expectNumpy(
    await gmm({ scenario, ...orderFiles(scenario).data, ...(kind === "censored" && CENSORED) }),
    reference[scenario][kind],
  );
});

test("the paper's command lines run, from estimation alone through transfer to abstention", async () => {
  const { folder, data } = orderFiles("mcq");
  const [params, result, abstention] = ["p", "r", "a"].map((name) => join(folder, `${name}.json`));
  const [estimation, application] = [
    ["--estimation-data-path", data.estimationDataPath],
    ["--application-data-path", data.applicationDataPath],
  ];
  const estimated = await credenceJson([
    "gmm",
    "mcq",
    ...estimation,
    "--num-options",
    4,
    "--use-censor",
    "--censor-ratio",
    0.05,
    "--save-params-path",
    params,
  ]);
  expect(estimated.GMM_scores).toBeUndefined();
  expect(Object.keys(readJson(params))).toEqual(
    expect.arrayContaining(["lambda", "pi", "rho", "mu", "sigma", "left_censor", "right_censor"]),
  );

  const csv = scratchFile("orders.csv", "order\r\n0,1,2,3\r\n3012\r\n2,3,0,1\r\n1230\r\n");
  const { stdout } = await credence([
    "gmm",
    "mcq",
    "--saved-params-path",
    params,
    ...application,
    "--all-orders-csv",
    csv,
    "--all-orders",
    "01;10",
    "--use-censor",
    "--result-path",
    result,
  ]);
  expectNumpy(readJson(result), reference.mcq.censored);
  expect(stdout).toMatch(new RegExp(`PriDe +${reference.mcq.censored.PriDe_acc.toFixed(4)}.*confusion matrix`, "s"));

  await credence([
    "abstain",
    "--gmm-result-path",
    result,
    ...estimation,
    ...application,
    "--num-options",
    4,
    "--result-path",
    abstention,
  ]);
  const found = readJson(abstention);
  const expected = (figure, methods = found.methods) =>
    methods.map((method) => reference.mcq.abstention.map((ofOrder) => ofOrder[method][figure]));
  expect(found.methods).toEqual(["GMM", "Conf", "Ent", "KL", "Var", "Avg Conf", "Cons Pre"]);
  expectNumpy(found, {
    R_Acc: expected("retainedAccuracy"),
    A_F1: expected("f1"),
    raw_accs: reference.mcq.plain.raw_accs,
  });
  expect(
    largestGap(
      found.comparison.map(({ byOrder }) => byOrder.map(({ auroc }) => auroc.value)),
      expected("auroc", [...found.methods, "Pooled"]),
    ),
  ).toBeLessThan(1e-8);
  expect(
    largestGap(
      found.comparison[7].byOrder.map(({ f1 }) => f1),
      expected("f1", ["Pooled"]),
    ),
  ).toBeLessThan(1e-8);
});

test("a published result serves as parameters: no prior means no PriDe, and no bounds means no censoring", async () => {
  const {
    data: { estimationDataPath, applicationDataPath },
  } = orderFiles("mcq");
  const { lambda, pi, rho, mu, sigma } = (await gmm({ estimationDataPath })).coefs;
  const savedParamsPath = scratchFile(
    "r.json",
    JSON.stringify({ GMM_scores: "NaN", GMM_coefs: { lambda, pi, rho, mu, sigma } }).replace('"NaN"', "[NaN]"),
  );
  const result = await gmm({ savedParamsPath, applicationDataPath });
  expect(result.PriDe_acc).toBeNull();
  expectNumpy(result, { GMM_scores: reference.mcq.plain.GMM_scores });
  await expect(gmm({ savedParamsPath, applicationDataPath, useCensor: true })).rejects.toThrow(
    "left and right censoring bounds must be provided",
  );
  await expect(gmm({ savedParamsPath, applicationDataPath, scenario: "classification" })).rejects.toThrow(
    "holds 1 mixture",
  );
  await expect(gmm({ savedParamsPath, applicationDataPath, allOrders: "0123;1230" })).rejects.toThrow(
    /r\.json does not fit.*rho.*must hold 2 values/,
  );
});

test("imported runs give what their files give, and export as they came", async () => {
  const { folder } = orderFiles("classification");
  const context = testContext();
  const {
    runs: [tested, trained],
  } = await call("runs.import", { folder }, context);
  expect(tested.provenance.design.scenario).toBe("classification");
  expectNumpy(
    await gmm({ scenario: "classification", estimationRun: trained.id, applicationRun: tested.id }, context),
    reference.classification.plain,
  );
  const out = `${scratch()}/`;
  await call("runs.export", { id: tested.id, out }, context);
  expect(readJsonl(`${out}120.jsonl`)).toMatchObject(readJsonl(join(folder, "test_results_120.jsonl")));
});

test("rows without gold labels get scores and declined rows, but no accuracy", async () => {
  const { data } = orderFiles("mcq", (rows, name) =>
    name.startsWith("test") ? rows.map(({ scores }) => ({ scores })) : rows,
  );
  const result = await gmm(data);
  expect(result).toMatchObject({ GMM_acc: null, raw_accs: null, confusion_matrix: null, comparison: [] });
  expectNumpy(result, { GMM_scores: reference.mcq.plain.GMM_scores });
  const [unlabelled, labelled] = await Promise.all(
    [data, orderFiles("mcq").data].map((input) => call("abstain", input, testContext())),
  );
  expect(unlabelled.R_Acc.flat()).toEqual(Array(28).fill(null));
  expect(unlabelled.comparison.map(({ declinedRows }) => declinedRows)).toEqual(
    labelled.comparison.map(({ declinedRows }) => declinedRows),
  );
});

test("labelling just the rows that gmm asks for teaches it as much as it would take from all the labels", async () => {
  const keeping = (kept) =>
    orderFiles("classification", (rows, name) =>
      name.startsWith("train") ? rows.map((row, index) => (kept(index) ? row : { ...row, label: null })) : rows,
    ).data;
  const run = (kept) => gmm({ scenario: "classification", labels: 40, ...keeping(kept) });
  const { rows_to_label: asked } = await run(() => false);
  expect(new Set(asked).size).toBe(40);
  const [some, all] = [await run((row) => asked.includes(row)), await run(() => true)];
  expect(some.predictions.Supervised).toEqual(all.predictions.Supervised);
  expect(some.supervised).toEqual({ labels: 40, converged: true });
});

test("nothing is learned from placeholder labels, or from the rows that are reported", async () => {
  const { data } = orderFiles("mcq", (rows, name) =>
    name.startsWith("train") ? rows.map((row) => ({ ...row, answer: 0 })) : rows,
  );
  const context = testContext();
  expect((await gmm(data, context)).Supervised_acc).toBeNull();
  expect((await gmm({ ...data, estimationDataPath: data.applicationDataPath }, context)).Supervised_acc).toBeNull();
  expect((await call("abstain", data, context)).R_Acc_mean_over_orders.map((figure) => figure !== null)).toEqual([
    true,
    false,
    false,
    false,
    false,
    false,
    true,
  ]);
  expect(context.notes.join()).toMatch(/placeholder.*ones reported on.*placeholder/);
});

test("an export replaces an earlier one whole, and never someone else's files", async () => {
  const [context, out] = [testContext(), `${scratch()}/llama3-`];
  const { folder } = orderFiles("classification");
  const cyclic = orderFiles("classification", (rows, name) => (/_(012|120|201)/.test(name) ? rows : undefined)).folder;
  for (const from of [folder, cyclic]) {
    const { runs } = await call("runs.import", { folder: from }, context);
    await call("runs.export", { id: runs[0].id, out }, context);
  }
  const {
    runs: [again],
  } = await call("runs.import", { folder: dirname(out) }, context);
  expect(again.provenance.design.orders).toHaveLength(3);
  await expect(call("runs.export", { id: again.id, out: `${folder}/train_results_` }, context)).rejects.toThrow(
    "not written by Credence",
  );
});

describe("bad input names its file and line", () => {
  const inOneFile = (change) => (rows, name) => (name === "test_results_2301.jsonl" ? change(rows) : rows);
  const third = (changes) => inOneFile((rows) => rows.with(2, { ...rows[2], ...changes }));

  test.each([
    [inOneFile(() => undefined), {}, /test_results_2301\.jsonl is missing/],
    [
      (rows, name) => (name === "train_results_2301.jsonl" ? undefined : rows),
      {},
      /train_results_2301\.jsonl is missing/,
    ],
    [
      (rows, name) => rows.map((row) => ({ ...row, option_names: [...(name.startsWith("test") ? "abdc" : "abcd")] })),
      {},
      /Option 2 is "c" in the estimation data but "d"/,
    ],
    [inOneFile((rows) => rows.slice(0, -1)), {}, /2301\.jsonl has 79 rows but .*0123\.jsonl has 80/],
    [inOneFile((rows) => [...rows, rows[0]]), {}, /2301\.jsonl has 81 rows/],
    [third({ id: "other" }), {}, /2301\.jsonl, line 3: the id is "other", where .* has "q2"/],
    [third({ scores: [1, 2, 3] }), {}, /2301\.jsonl, line 3: scores must be a list of 4 finite numbers.*\[1,2,3]/],
    [inOneFile(() => '{"scores": [1, NaN, 2, 3]}'), {}, /2301\.jsonl, line 1: .*NaN and Infinity/],
    [inOneFile(() => '{"id": "q0", "scores": [1, 1e999, 2, 3]}'), {}, /line 1: scores must be .* finite/],
    [(rows) => rows.with(4, { ...rows[4], answer: 4 }), {}, /0123\.jsonl, line 5: answer must be .* 0 to 3, but is 4/],
    [undefined, { allOrders: "1230;0123" }, /order 1: "1230" comes first, but the first order must be the identity/],
    [undefined, { allOrdersCsv: scratchFile("o.csv", "0123\n\n0113") }, /o\.csv, line 3: "0113" is no permutation/],
    [undefined, { allOrders: "0123;2301" }, /each option once in each position/],
    [undefined, { estimationDataPath: undefined }, /--saved-params-path/],
  ])("case %#", async (edit, input, message) => {
    await expect(gmm({ ...orderFiles("mcq", edit).data, ...input })).rejects.toThrow(message);
  });

  test("a result of other rows, or one that would replace an input, is refused", async () => {
    const { folder, data } = orderFiles("mcq");
    const gmmResultPath = join(folder, "r.json");
    writeFileSync(gmmResultPath, JSON.stringify(await gmm(data)));
    const reversed = orderFiles("mcq", (rows) => rows.toReversed()).data;
    await expect(call("abstain", { ...reversed, gmmResultPath }, testContext())).rejects.toThrow(
      "made from other scores",
    );
    await expect(call("abstain", { ...data, gmmResultPath, resultPath: gmmResultPath }, testContext())).rejects.toThrow(
      "would overwrite the input",
    );
  });
});
