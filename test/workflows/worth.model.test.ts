import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sampleFolder } from "../../src-main/common/paths.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { credence, credenceJson } from "../support/cli.ts";
import { jevcompatMock, jevcompatTest } from "../support/decision-server.ts";
import { modelFile } from "../support/model.ts";
import { fixture, jsonl, newWorkspace, readJsonl, scratch, scratchFile } from "../support/scratch.ts";

const massive = join(sampleFolder, "massive_en");
const [train, tested] = ["train", "test"].map((split) => readJsonl(join(massive, `${split}.jsonl`)));
const classes = [...new Set([...train, ...tested].map(({ label }) => label))];
const inWorkspace = ["--workspace", newWorkspace()];
const worth = (...args) => credenceJson(["worth", "--train", massive, ...args, ...inWorkspace]);
const QUICK = ["--labels-per-class", 1, "--draws", 2];

function expectReference({ classifiers }) {
  const { accuracy, confidence, auroc } = fixture("worth.json").sample;
  const all = classifiers.at(-1);
  expect([all.accuracy, all.accuracy + all.overconfidence, all.auroc]).toEqual(
    [accuracy, confidence, auroc].map((value) => expect.closeTo(value, 2.7)),
  );
}

test("with no model it gives the curve, whose end equals sentence-transformers with scikit-learn", async () => {
  const study = await worth();
  expectReference(study);
  expect(study.classifiers.map(({ labelsPerClass }) => labelsPerClass)).toEqual([1, 2, 5, 10, 20, "all"]);
  expect(study.classifiers[0]).toMatchObject({
    labels: new Set(train.map(({ label }) => label)).size,
    accuracies: { length: 5 },
  });
  const short = classes.filter((name) => train.filter(({ label }) => label === name).length < 2);
  expect(new Set(study.classifiers[1].shortClasses)).toEqual(new Set(short));
  expect((await worth()).studyId).toBe(study.studyId);
});

test("without the native runtime it gets the same in WebAssembly", async () => {
  const hook = `import{registerHooks as r}from"node:module";r({resolve:(s,c,n)=>n(s=="onnxruntime-node"?"absent":s,c)})`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(hook)}` };
  const { stdout, stderr } = await credence(
    ["worth", "--train", massive, ...QUICK, "--json", "--workspace", newWorkspace()],
    env,
  );
  expect(stderr).toContain("WebAssembly");
  expectReference(JSON.parse(stdout));
});

test("the classifier's run goes through calibration and abstention", async () => {
  const { runId, accuracy, auroc } = (await worth(...QUICK)).fullClassifier;
  const { comparison, raw_accs } = await credenceJson([
    "abstain",
    "--estimation-run",
    runId,
    "--application-run",
    runId,
    ...inWorkspace,
  ]);
  expect(raw_accs).toEqual([accuracy]);
  expect(comparison.find(({ method }) => method === "Conf").mean.auroc).toBeCloseTo(auroc, 3);
  const { groups } = await credenceJson(["runs", "calibrate", runId, ...inWorkspace]);
  expect(groups[0].temperature).toBeLessThan(0.7);
  expect(groups[0].eceCalibrated).toBeLessThan(groups[0].eceRaw);
});

test("out-of-scope rows are sampled, always wrong and never trained on; copies are found and never shown as examples", async () => {
  const row = (label) => (index) => ({ text: `${label} number ${index}`, label });
  const rows = (from, count) =>
    ["cats", "taxes", "oos"].flatMap((label) => range(count).map((index) => row(label)(from + index)));
  const folder = scratch({
    "train.jsonl": jsonl(rows(0, 3)),
    "test.jsonl": jsonl(rows(1, 2)).replace("cats number 1", "Cats number 1 https://t.co/x"),
  });
  const flags = ["--per-class", 2, "--out-of-scope-rows", 1, "--model", modelFile(), "--examples-per-class", 2];
  const study = await credenceJson(["worth", "--train", folder, ...flags, ...inWorkspace]);
  expect(study).toMatchObject({
    classes: ["cats", "taxes"],
    trainingRows: 6,
    testRows: 5,
    outOfScopeRows: 1,
    copies: 4,
  });
  expect(study.fullClassifier).toMatchObject({ accuracy: 0.8, accuracyInScope: 1, accuracyWithoutCopies: 0 });
  const { provenance } = await credenceJson(["runs", "show", study.models[0].runId, ...inWorkspace]);
  expect(provenance.examples.map(({ text }) => text)).toEqual(["cats number 0", "taxes number 0"]);
  expect(study.models[0].labelsUsed).toBe(2);
});

test("a teacher is read on all the options by names, or by letters on a shortlist", async () => {
  const flags = [...QUICK, "--per-class", 1, "--model", modelFile()];
  const [names] = (await worth(...flags)).models;
  const [letters] = (await worth(...flags, "--readout", "letters", "--prefill", "Answer:", "--examples-per-class", 0))
    .models;
  expect(names.accuracy).toBeGreaterThan(3 / classes.length);
  expect(names.tokensPerRow).toBeLessThan(letters.tokensPerRow / 2);
  expect(letters).toMatchObject({ labelsUsed: 0, readout: expect.stringContaining("20 classes") });
  const { files } = await credenceJson(["runs", "export", letters.runId, "--out", `${scratch()}/`, ...inWorkspace]);
  expect(readJsonl(files[0])[0].scores.filter((score) => score !== Math.log(1e-6))).toHaveLength(20);
});

jevcompatTest("several decision models are studied at once", async () => {
  const url = await jevcompatMock();
  const { models } = await worth(...QUICK, "--model", url, "--model", `${url}#mock`);
  expect(new Set(models.map(({ name }) => name)).size).toBe(2);
  expect(models[0].pairings.map(({ tests }) => tests.length)).toEqual([2, 1]);
  expect(models[0].secondsPerRow).toBeGreaterThan(0);
});

describe("imported scores", () => {
  const answer = (label, row) => (row % 5 === 0 ? classes.find((other) => other !== label) : label);
  const rowsAs = (toFields) =>
    jsonl(tested.map(({ text, label }, row) => ({ text, ...toFields(answer(label, row)) })).reverse());
  const byName = (picked) =>
    Object.fromEntries(classes.map((name) => [name, name === picked ? 0.7 : 0.3 / (classes.length - 1)]));

  test("give the same result in every form", async () => {
    const shifted = range(classes.length).map((option) => (option + 1) % classes.length);
    const forms = {
      "a.jsonl": (picked) => ({ probabilities: byName(picked) }),
      "b.jsonl": byName,
      "c.jsonl": (picked) => ({ predicted: picked.toUpperCase(), confidence: "0,7" }),
      [`d_${shifted.join("-")}.jsonl`]: (picked) => ({
        option_names: classes,
        scores: classes.map((_, place) => Math.log(byName(picked)[classes.at(place - 1)])),
      }),
    };
    const flags = Object.entries(forms).flatMap(([name, toFields]) => [
      "--scores",
      scratchFile(name, rowsAs(toFields)),
    ]);
    const { models } = await worth(...QUICK, ...flags);
    expect(models.map(({ name, accuracy, overconfidence }) => [name, accuracy, overconfidence])).toEqual(
      [..."abcd"].map((name) => [name, 0.8, expect.closeTo(-0.1, 4)]),
    );
    expect(models[0].verdict).toBe("worth more than all the training labels");
  });

  test.each([
    [rowsAs(byName).split("\n").slice(3).join("\n"), "no scores for 3 of the 150 test rows"],
    [rowsAs(() => ({ predicted: "nonsense", confidence: 0.5 })), 'line 1: "nonsense" is not one of'],
    [rowsAs((predicted) => ({ predicted, confidence: 70 })), "must be a probability from 0 to 1, not 70"],
  ])("are refused where they do not fit", async (content, message) => {
    const ended = await credence([
      "worth",
      "--train",
      massive,
      "--scores",
      scratchFile("s.jsonl", content),
      ...inWorkspace,
    ]);
    expect(ended).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

test("both reports hold the figures, and labels stay text in them", async () => {
  const markup = "<script>alert(1)</script>|[x](y)";
  const marked = (rows) => jsonl(rows.map(({ text, label }) => ({ text, label: `${label} ${markup}` })));
  const folder = scratch({
    "train.jsonl": marked(train),
    "test.jsonl": marked(tested),
    "<b>.jsonl": jsonl(tested.map(({ text }) => ({ text, predicted: `${classes[0]} ${markup}`, confidence: 1 }))),
  });
  const reports = ["r.md", "r.html"].map((name) => join(folder, name));
  const flags = ["--scores", join(folder, "<b>.jsonl"), ...reports.flatMap((file) => ["--report", file])];
  const { fullClassifier, models } = await credenceJson([
    "worth",
    "--train",
    folder,
    ...QUICK,
    ...flags,
    ...inWorkspace,
  ]);
  expect(models[0].collapse.rows).toBe(150);
  const [markdown, html] = reports.map((file) => readFileSync(file, "utf8"));
  for (const report of [markdown, html]) expect(report).toContain(fullClassifier.accuracy.toFixed(3));
  expect(markdown).toContain("\\<script\\>alert(1)\\</script\\>\\|\\[x\\](y)");
  expect(html).not.toMatch(/<script|<b>| (src|href)=/);
  expect(html.match(/<svg/g)).toHaveLength(3);
});

test("build draws hard distractors that are nearer to the text than random ones", async () => {
  const sameScenario = async (distractors) => {
    const out = scratch();
    await credenceJson([
      "build",
      massive,
      "--model",
      modelFile(),
      "--prefill",
      "Answer:",
      "--rows",
      "0,0,40",
      "--distractors",
      distractors,
      "--out",
      out,
      ...inWorkspace,
    ]);
    expect(readFileSync(join(out, "README.md"), "utf8").includes("nearest to the text")).toBe(distractors === "hard");
    const scenario = (label) => label.split(" ")[0];
    return readJsonl(join(out, "test.jsonl")).flatMap(({ options, gold }) =>
      options.filter((option) => option !== gold && scenario(option) === scenario(gold)),
    ).length;
  };
  expect(await sameScenario("hard")).toBeGreaterThan(2 * (await sameScenario("random")));
});

test("score reads 100 options by names, and its files are read back", async () => {
  const options = range(100).map((index) => `topic ${index}`);
  const [table, out] = [scratchFile("t.jsonl", jsonl([{ text: "about topic 7", label: "topic 7" }])), scratch()];
  const flags = ["--options", options.join(), "--model", modelFile(), "--out", `${out}/`, "--orders", 2];
  const { files } = await credenceJson(["score", table, ...flags, ...inWorkspace]);
  expect(files).toEqual(["shift0of100.jsonl", "shift1of100.jsonl"].map((name) => join(out, name)));
  expect(files.map((file) => readJsonl(file)[0].label)).toEqual([7, 6]);
  expect((await credenceJson(["runs", "import", out, ...inWorkspace])).runs[0].provenance.design.orders).toHaveLength(
    2,
  );
  expect((await credence(["score", table, ...flags, "--readout", "letters", ...inWorkspace])).stderr).toContain(
    "Use --readout names",
  );
});
