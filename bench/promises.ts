import { figure, percent } from "../src-shared/wording.ts";
import type { Evidence } from "../src-main/analysis/audit/forecast.ts";
import { createRandom, shuffled } from "../src-main/numerics/random.ts";
import { mean, range } from "../src-main/numerics/vectors.ts";
import type { Finding } from "./measure.ts";
import { simulateAudits, type Course, type SimulatedRun, type World } from "./simulated-audit.ts";
import { Task, TASKS, type Fitted } from "./tasks.ts";

const RUNS = 2000;
const CLASSIFIERS = 4;
/** The training labels that a person adds after each failed test, as a multiple of the first. */
const GROWTH = [1, 1.25, 1.6, 2];

const summary = (runs: SimulatedRun[]) =>
  `${percent(mean(runs.map(({ isFalse }) => Number(isFalse))), 1)} / ${figure(mean(runs.map(({ accepted }) => accepted)), 2)}`;

async function stageOf(
  task: Task,
  fitted: Fitted,
  rows: number[],
  picked: number[] = [],
): Promise<World["stages"][number]> {
  return { ...(await task.judge(fitted, rows)), evidence: fitted.evidence, trainingLabels: fitted.labels, picked };
}

/** The same world with only these of its rows, which may repeat. */
function among({ stages }: World, rows: number[]): World {
  const at = ({ confidence, wrong }: Evidence) => ({
    confidence: rows.map((row) => confidence[row]),
    wrong: rows.map((row) => wrong[row]),
  });
  return { textOf: rows, stages: stages.map((stage) => ({ ...stage, ...at(stage) })) };
}

async function fromRandomLabels(name: string, task: Task): Promise<Finding[]> {
  const graph = await task.graph(task.train);
  const worlds = await Array.fromAsync(range(CLASSIFIERS), async (seed): Promise<World> => {
    const pool = shuffled(task.train, createRandom("promises", seed));
    const training = pool.splice(0, 10 * task.classes * GROWTH[GROWTH.length - 1]);
    const stages = await Array.fromAsync(GROWTH, async (growth) =>
      stageOf(task, await task.fit(graph, training.slice(0, Math.ceil(10 * task.classes * growth))), pool),
    );
    return { textOf: range(pool.length), stages };
  });
  const cell = (course: Course, change = (world: World) => world) =>
    summary(worlds.flatMap((world) => simulateAudits(change(world), course, RUNS / CLASSIFIERS)));
  const random = createRandom("copies");
  const repeats = range(10_000).map(() => Math.floor(2000 * random.float() ** 3));
  return [
    [`${name}, as the audit sizes itself`, cell({})],
    [`${name}, from 200, 500 and 1,000 check rows`, [200, 500, 1000].map((check) => cell({ check })).join(", ")],
    [`${name}, 300 rows left after 500 are checked`, cell({ check: 500 }, (world) => among(world, range(800)))],
    [`${name}, 10,000 rows that repeat 2,000 texts`, cell({}, (world) => among(world, repeats))],
    [`${name}, the surest tenth of the accepted rows labelled, three times`, cell({ handLabelled: [0.1, 0.1, 0.1] })],
  ];
}

/** Training picks never see the sample, so one course of training serves every run. */
async function reviewLoop(name: string, task: Task): Promise<Finding[]> {
  const stops = [...new Set([5 * task.classes, 400, 800, 1600])].sort((first, second) => first - second);
  const fits = await Array.fromAsync(task.loop(stops));
  const { wrong } = await task.judge(fits[stops.indexOf(5 * task.classes)].fitted, task.test);
  const places = new Map(task.train.map((row, place) => [row, place]));
  const stages = await Array.fromAsync(
    fits.filter(({ picked }) => picked.length >= 400),
    ({ fitted, picked }) =>
      stageOf(
        task,
        fitted,
        task.train,
        picked.map((row) => places.get(row) as number),
      ),
  );
  return [
    [
      `${name}, the review loop, with two larger tests asked for`,
      summary(simulateAudits({ textOf: range(task.train.length), stages }, { goesOn: 2 }, RUNS)),
    ],
    [`${name}, the loop's test accuracy at 5 × classes labels`, figure(1 - mean(wrong.map(Number)))],
  ];
}

/** Cells are (runs that ever make a false promise) / (share accepted in the end). */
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
    findings.push(...(await fromRandomLabels(name, task)), ...(await reviewLoop(name, task)));
  }
  // Every 19th row is wrong, though all claim to be sure, and no training row shows it. Each retry has other errors.
  const stages = GROWTH.map((growth, retry) => ({
    confidence: range(10_000).map((row) => 0.97 + 0.03 * (row / 10_000)),
    wrong: range(10_000).map((row) => row % 19 === retry),
    evidence: { confidence: [], wrong: [] },
    trainingLabels: 100 * growth,
    picked: [],
  }));
  const cells = [200, 500, 1000].map((check) =>
    summary(simulateAudits({ textOf: range(10_000), stages }, { check }, RUNS)),
  );
  return [...findings, ["5.26% wrong at every confidence, from 200, 500 and 1,000", cells.join(", ")]];
}
