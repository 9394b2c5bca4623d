import { basename, dirname } from "node:path";
import { MOST_DRAWN } from "../../analysis/calibration/questions.ts";
import { labelKey } from "../../analysis/labels.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { readAbout, readDescriptions, type About } from "../../formats/about.ts";
import { findSource, type ReadingOptions, type Source } from "../../formats/labelled-texts.ts";
import { range } from "../../numerics/vectors.ts";
import { countLabels } from "../../store/datasets.ts";
import { planRun } from "../../store/run-rows.ts";
import { type NewRun, type Run } from "../../store/runs.ts";
import { withWorkspace } from "../../store/workspace.ts";
import { BuildSource, type DrawnRow, type SourceSpec } from "./build-source.ts";
import { importDataset } from "../dataset/import.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { classRanker } from "../scorers/rank-classes.ts";

const PAGE = 2000;

export interface SourceOptions extends ReadingOptions, Pick<About, "instruction" | "licence" | "credit" | "exclude"> {
  sources: string[];
  about?: string;
  descriptions?: string;
}

function distinctNames(sources: Source[]): string[] {
  const isShared = (name: string, names: string[]) => names.indexOf(name) !== names.lastIndexOf(name);
  const plain = sources.map(({ name }) => name);
  const names = sources.map(({ name, path }) =>
    isShared(name, plain) ? `${basename(dirname(path))}/${basename(path)}` : name,
  );
  const twice = names.find((name) => isShared(name, names));
  if (twice) throw new InputError(`Two sources are called ${quote(twice)}. Give each once, under its own name.`);
  return names;
}

/** Imports the sources and checks them, so that bad input is refused before a model is fetched. */
export async function checkSources(
  request: SourceOptions & { workspace: string },
  reporter: Reporter,
): Promise<SourceSpec[]> {
  const sources = await Promise.all(request.sources.map(findSource));
  const names = distinctNames(sources);
  const descriptions = request.descriptions === undefined ? undefined : await readDescriptions(request.descriptions);
  const specs: SourceSpec[] = [];
  for (const [index, source] of sources.entries()) {
    const stated = await readAbout(source, request.about);
    const about = {
      licence: request.licence ?? stated?.licence,
      credit: request.credit ?? stated?.credit,
      instruction: request.instruction ?? stated?.instruction,
      exclude: request.exclude ?? stated?.exclude,
      descriptions: descriptions ?? stated?.descriptions,
    };
    specs.push({
      name: names[index],
      about,
      dataset: await importDataset({ ...request, source: source.path }, reporter),
    });
  }
  await withWorkspace(request.workspace, (workspace) => {
    for (const spec of specs) new BuildSource(workspace, spec).notes.forEach(reporter.note);
    const known = new Set(
      specs.flatMap(({ dataset }) => countLabels(workspace, dataset.id).map(({ label }) => labelKey(label))),
    );
    const unknown = [...(request.exclude ?? []), ...(descriptions ?? []).map(([label]) => label)].filter(
      (label) => !known.has(labelKey(label)),
    );
    if (unknown.length > 0)
      reporter.note(`No source has the label ${quoteAll(unknown)}. Check the spelling in --exclude or --descriptions.`);
  });
  return specs;
}

interface PlanRequest {
  workspace: string;
  key: string;
  run: NewRun;
  specs: SourceSpec[];
  rows: number[];
  seed: number;
  /** Given where the distractors are to be hard. */
  encoder?: ChosenEncoder;
}

/** Draws the questions and stores them as a run that has no scores yet. */
export function planBuild(
  { workspace: path, key, run, specs, rows, seed, encoder }: PlanRequest,
  reporter: Reporter,
): Promise<Run> {
  return withWorkspace(path, async (workspace) => {
    async function* questions() {
      for (const spec of specs) {
        const source = new BuildSource(workspace, spec);
        const drawn = source.draw(rows, seed, reporter.note);
        const rank = encoder && (await classRanker(workspace, encoder, source.likenesses(), reporter));
        // A slice of the generator, which take() would close.
        for (
          let page;
          (page = range(PAGE).flatMap(() => (drawn.next().value as DrawnRow | undefined) ?? [])).length > 0;
        ) {
          const nearest = await rank?.(
            page.map(({ text }) => text),
            MOST_DRAWN,
          );
          yield* page.map((row, index) => source.question(row, seed, nearest?.[index]));
        }
      }
    }
    return planRun(workspace, key, run, questions(), (done) =>
      reporter.progress({ stage: "Drawing questions", done, total: null, unit: "rows" }),
    );
  });
}
