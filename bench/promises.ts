import type { Evidence } from "../src-main/analysis/policy/forecast.ts";
import { planLook } from "../src-main/analysis/policy/look.ts";
import { Tiers } from "../src-main/analysis/policy/tiers.ts";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { figure, percent } from "../src-shared/wording.ts";
import { createRandom, randomOrder, shuffled } from "../src-main/numerics/random.ts";
import { mean, range, sum } from "../src-main/numerics/vectors.ts";
import { trainingEvidence } from "../src-main/workflows/labelling/certify.ts";
import type { Finding } from "./measure.ts";
import { Task, TASKS } from "./tasks.ts";

const RUNS = 2000;
const CLASSIFIERS = 4;
const LOOKS = [400, 800, 1600];
const { target, delta } = DEFAULTS;

interface Outcome {
  isFalse: boolean;
  /** Of the pool's unchecked rows. */
  accepted: number;
  deltaSpent: number;
}

const at = ({ confidence, wrong }: Evidence, rows: number[]): Evidence => ({
  confidence: rows.map((row) => confidence[row]),
  wrong: rows.map((row) => wrong[row]),
});

/** Gives a function that takes one look at these check rows, and judges its promise by the truth. */
function looker(
  pool: Evidence,
  checkRows: number,
  evidence: Evidence | undefined,
  deltaLeft = delta,
): (checks: number[]) => Outcome {
  const take = planLook(new Tiers(pool.confidence), checkRows, {
    target,
    deltaLeft,
    isFirst: deltaLeft === delta,
    evidence,
  });
  return (checks) => {
    const checked = at(pool, checks);
    const { threshold, deltaSpent } = take(checked);
    const above = ({ confidence, wrong }: Evidence) => {
      const kept = wrong.filter((_, row) => confidence[row] >= (threshold ?? Infinity));
      return [kept.length, kept.filter(Boolean).length];
    };
    const [[rows, errors], [seen, found]] = [above(pool), above(checked)];
    return {
      isFalse: errors - found > (1 - target) * (rows - seen) + 1e-9,
      accepted: (rows - seen) / (pool.wrong.length - checkRows),
      deltaSpent,
    };
  };
}

function simulate(pool: Evidence, checkRows: number, evidence: Evidence | undefined, runs: number): Outcome[] {
  const look = looker(pool, checkRows, evidence);
  const random = createRandom(checkRows, sum(pool.confidence));
  return range(runs).map(() => look(randomOrder(pool.wrong.length, random).take(checkRows).toArray()));
}

const summary = (outcomes: Pick<Outcome, "isFalse" | "accepted">[]) =>
  `${percent(mean(outcomes.map(({ isFalse }) => Number(isFalse))), 1)} / ${figure(mean(outcomes.map(({ accepted }) => accepted)), 2)}`;

async function oneLook(name: string, task: Task): Promise<Finding[]> {
  const [ofTrain, ofTest] = [await task.graph(task.train), await task.graph(task.test)];
  const fits = await Array.fromAsync(range(CLASSIFIERS), async (draw) => {
    const rest = shuffled(task.train, createRandom("promises", draw));
    const rows = rest.splice(0, 10 * task.classes);
    const [fitted, forTest] = [await task.fit(ofTrain, rows), await task.fit(ofTest, rows)];
    return {
      train: { pool: await task.judge(fitted, rest), evidence: trainingEvidence(fitted) },
      test: { pool: await task.judge(forTest, task.test), evidence: trainingEvidence(forTest) },
    };
  });
  const cell = (split: "train" | "test", checkRows: number, change = (pool: Evidence) => pool) =>
    summary(
      fits.flatMap((fit) => simulate(change(fit[split].pool), checkRows, fit[split].evidence, RUNS / CLASSIFIERS)),
    );
  const random = createRandom("copies");
  const copies = (pool: Evidence) =>
    at(
      pool,
      range(10_000).map(() => Math.floor(2000 * random.float() ** 3)),
    );
  return [
    ...(["train", "test"] as const).map((split): Finding => [
      `${name}, ${split} split, at 200, 500 and 1,000 check rows`,
      [200, 500, 1000].map((checkRows) => cell(split, checkRows)).join(", "),
    ]),
    [`${name}, 300 rows left after 500 are checked`, cell("train", 500, (pool) => at(pool, range(800)))],
    [`${name}, 10,000 rows that repeat 2,000 texts`, cell("train", 500, copies)],
  ];
}

/** Training picks never see the draw, so one course of training serves every run. */
async function reviewLoop(name: string, task: Task): Promise<Finding[]> {
  const stops = [...new Set([5 * task.classes, ...LOOKS])].sort((first, second) => first - second);
  const stages = await Array.fromAsync(task.loop(stops));
  const { wrong } = await task.judge(stages[stops.indexOf(5 * task.classes)].fitted, task.test);
  let deltaLeft = delta;
  const looks = await Array.fromAsync(LOOKS, async (checkRows) => {
    const { fitted, pool } = stages[stops.indexOf(checkRows)];
    const look = looker(await task.judge(fitted, pool), checkRows, trainingEvidence(fitted), deltaLeft);
    deltaLeft -= look(range(checkRows)).deltaSpent;
    const places = new Map(pool.map((row, place) => [row, place]));
    return (order: number[]) => look(order.flatMap((row) => places.get(row) ?? []).slice(0, checkRows));
  });
  const runs = range(RUNS).map((run) => {
    const order = randomOrder(task.train.length, createRandom("loop", run))
      .take(2500)
      .map((place) => task.train[place])
      .toArray();
    return looks.map((look) => look(order));
  });
  const byThen = (count: number) =>
    summary(
      runs
        .map((run) => run.slice(0, count))
        .map((taken) => ({
          isFalse: taken.some(({ isFalse }) => isFalse),
          accepted: Math.max(...taken.map(({ accepted }) => accepted)),
        })),
    );
  return [
    [`${name}, the loop, by its looks at ${LOOKS.join(", ")}`, LOOKS.map((_, look) => byThen(look + 1)).join(", ")],
    [`${name}, the loop's test accuracy at 5 × classes labels`, figure(1 - mean(wrong.map(Number)))],
  ];
}

/** Cells are (runs that ever make a false promise) / (share accepted). */
export async function promises(): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const name of TASKS) {
    const task = await Task.load(name);
    const unlabelled = await Array.fromAsync([task.train, task.test], async (rows) => {
      const { wrong } = await task.judge(await task.fit(await task.graph(rows, false), []), task.test);
      return figure(1 - mean(wrong.map(Number)));
    });
    findings.push([
      `${name}, test accuracy with no labels, from the train texts and from its own`,
      unlabelled.join(", "),
    ]);
    findings.push(...(await oneLook(name, task)), ...(await reviewLoop(name, task)));
  }
  // Every 19th row is wrong, though all claim to be sure, and no training row shows it.
  const flat = {
    confidence: range(10_000).map((row) => 0.97 + 0.03 * (row / 10_000)),
    wrong: range(10_000).map((row) => row % 19 === 0),
  };
  const cells = [200, 500, 1000].map((checkRows) =>
    summary(simulate(flat, checkRows, { confidence: [], wrong: [] }, RUNS)),
  );
  return [...findings, ["5.26% wrong at every confidence, at 200, 500 and 1,000", cells.join(", ")]];
}
