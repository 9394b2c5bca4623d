import { learningCurve, type CurvePoint } from "../../analysis/worth/curve.ts";
import { OUT_OF_SCOPE } from "../../analysis/worth/draws.ts";
import { judgeOf, type Judgement } from "../../analysis/worth/judge.ts";
import { mistakesOf } from "../../analysis/worth/mistakes.ts";
import { pairingOf, verdictOf } from "../../analysis/worth/pairing.ts";
import type { ModelResult, Study } from "../../analysis/worth/study.ts";
import { digest } from "../../common/digest.ts";
import type { Reporter } from "../../common/progress.ts";
import { wilsonInterval } from "../../numerics/binomial.ts";
import { Matrix, type Matrix32 } from "../../numerics/matrix.ts";
import { logSumExp } from "../../numerics/softmax.ts";
import { sum } from "../../numerics/vectors.ts";
import { remember } from "../../store/memos.ts";
import { runRows } from "../../store/run-rows.ts";
import { getRun } from "../../store/runs.ts";
import { saveStudy } from "../../store/studies.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { embedTexts, loadEncoder, type ChosenEncoder } from "../scorers/embed.ts";
import { importRun } from "../runs/stored.ts";
import { answersRun, runRowsOf, type StudyRequest, type StudyRun } from "./runs.ts";

interface AnalysisRequest extends StudyRequest {
  settings: StudyRequest["settings"] & { labelsPerClass: number[]; draws: number; target: number };
  encoder: ChosenEncoder;
  runs: StudyRun[];
}

const TIMED_ROWS = 128;

function logitsOfRun(workspace: Workspace, id: number, rows: number, classes: number): Matrix32 {
  const logits = Matrix.float32(rows, classes);
  for (const { position, scores } of runRows(workspace, id)) logits.row(position).set(scores[0]?.logprobs ?? []);
  return logits;
}

/** Timed apart from the rest, which may have come from the cache. Beside it, the regression costs nothing. */
function secondsToEmbed(workspace: Workspace, { encoder, rows }: AnalysisRequest, reporter: Reporter): Promise<number> {
  return remember(workspace, ["seconds a row", encoder.key, rows.key], async () => {
    const { texts } = rows.test;
    const sample = texts.filter((_, row) => row % Math.ceil(texts.length / TIMED_ROWS) === 0);
    const loaded = await loadEncoder(encoder, reporter);
    const started = performance.now();
    await loaded.embed(sample);
    return (performance.now() - started) / 1000 / sample.length;
  });
}

function storeClassifier(workspace: Workspace, request: AnalysisRequest, logits: Matrix32, reporter: Reporter) {
  const { encoder, rows } = request;
  const scorer = {
    model: `${encoder.name} + logistic regression`,
    quant: "F32",
    sha256: digest(encoder.key, rows.training),
  };
  const scored = runRowsOf(request, (row) => {
    const normaliser = logSumExp(logits.row(row));
    const logprobs = Array.from(logits.row(row)).map((logit) => Math.round((logit - normaliser) * 1e5) / 1e5);
    return { scores: [{ logprobs, keptLength: null }] };
  });
  return importRun(
    workspace,
    digest("answers", scorer.sha256, rows.key),
    answersRun(request, "classifier", { scorer }),
    scored,
    reporter,
  );
}

/** Fits the classifiers, measures them and the models' finished runs, and stores the study. */
export function analyseStudy(request: AnalysisRequest, reporter: Reporter): Promise<Study & { studyId: number }> {
  const { rows, settings, encoder, runs } = request;
  const { classes, training, test } = rows;
  const { labelsPerClass, draws, target, seed } = settings;
  return withWorkspace(request.workspace, async (workspace) => {
    const vectors = await embedTexts(workspace, encoder, [...training.texts, ...test.texts], reporter);
    const trainingRows = training.texts.length;
    const judge = judgeOf(test.gold, rows.isCopy, target, seed);
    const input = {
      classes,
      training: vectors.between(0, trainingRows),
      gold: training.gold,
      test: vectors.between(trainingRows),
    };
    let done = 0;
    const onFit = (fitted: number) =>
      reporter.progress({ stage: "Fitting classifiers", done: (done += fitted), total: null, unit: "rows" });
    const curve: CurvePoint[] = await Array.fromAsync(
      learningCurve({ ...input, labelsPerClass, draws, seed, judge }, onFit),
    );
    const full = curve.at(-1) as CurvePoint;

    const resultOf = (judged: Judgement) => ({
      ...judged.figures,
      accuracyInterval: wilsonInterval(sum(judged.correct), test.gold.length),
      ...mistakesOf(judged, test.gold, classes),
    });
    const models = runs.map(({ run, name, ...asked }): ModelResult => {
      const judged = judge(logitsOfRun(workspace, run.id, test.gold.length, classes.length));
      const pairings = curve.map(({ result, judgements }) =>
        pairingOf(
          result.labelsPerClass,
          judged.correct,
          judgements.map(({ correct }) => correct),
        ),
      );
      const { usage } = getRun(workspace, run.id).provenance;
      return {
        name: runs.filter((other) => other.name === name).length > 1 ? `${name} (run ${run.id})` : name,
        runId: run.id,
        ...asked,
        verdict: verdictOf(pairings),
        ...resultOf(judged),
        secondsPerRow: usage?.prompts ? usage.seconds / usage.prompts : null,
        tokensPerRow: usage?.prompts ? usage.evaluatedTokens / usage.prompts : null,
        pairings,
      };
    });
    const study: Study = {
      name: rows.name,
      encoder: encoder.name,
      classes,
      target,
      seed,
      trainingRows,
      testRows: test.gold.length,
      outOfScopeRows: test.gold.filter((label) => label === OUT_OF_SCOPE).length,
      copies: rows.isCopy.filter(Boolean).length,
      classifiers: curve.map(({ result }) => result),
      fullClassifier: {
        name: "the classifier of all labels",
        runId: (await storeClassifier(workspace, request, full.logits, reporter)).id,
        labelsUsed: trainingRows,
        ...resultOf(full.judgements[0]),
        secondsPerRow: await secondsToEmbed(workspace, request, reporter),
      },
      models,
      settings: { ...settings },
    };
    const key = digest(
      study.fullClassifier.runId,
      models.map(({ runId }) => runId),
      labelsPerClass,
      draws,
      target,
    );
    const answers = curve.map(({ judgements: [{ picks, confidence }] }) => ({
      picks: Array.from(picks),
      confidence: Array.from(confidence, (value) => Math.round(value * 1e3) / 1e3),
    }));
    return { studyId: saveStudy(workspace, key, study, answers), ...study };
  });
}
