import { basename, dirname } from "node:path";
import { MOST_DRAWN } from "../../analysis/calibration/questions.ts";
import { labelKey } from "../../analysis/labels.ts";
import { InputError } from "../../common/errors.ts";
import type { Reporter } from "../../common/progress.ts";
import { readDatasetAddress } from "../../../src-shared/dataset-address.ts";
import { quote, quoteAll } from "../../../src-shared/wording.ts";
import { readAbout, readDescriptions, type About } from "../../formats/about.ts";
import { findSource, type ReadingOptions, type Source } from "../../formats/labelled-texts.ts";
import { range } from "../../numerics/vectors.ts";
import { datasetAbout, getListedDataset } from "../../store/datasets.ts";
import { planRun } from "../../store/run-rows.ts";
import { type NewRun, type Run } from "../../store/runs.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { BuildSource, type DrawnRow, type SourceSpec } from "./build-source.ts";
import { checking, select } from "../dataset/select.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { classRanker } from "../scorers/rank-classes.ts";

const PAGE = 2000;

export interface SourceOptions extends ReadingOptions, Pick<About, "instruction" | "licence" | "credit" | "exclude"> {
  sources: string[];
  about?: string;
  descriptions?: string;
}

function distinctNames(sources: Pick<Source, "name" | "path">[]): string[] {
  const isShared = (name: string, names: string[]) => names.indexOf(name) !== names.lastIndexOf(name);
  const plain = sources.map(({ name }) => name);
  const names = sources.map(({ name, path }) =>
    isShared(name, plain) ? `${basename(dirname(path))}/${basename(path)}` : name,
  );
  const twice = names.find((name) => isShared(name, names));
  if (twice) throw new InputError(`Two sources are called ${quote(twice)}. Give each once, under its own name.`);
  return names;
}

/** A source's name, and what is stated about it: in its dataset, or in a file beside it. */
async function describeSource(workspace: Workspace, given: string, aboutFile: string | undefined) {
  const address = readDatasetAddress(given);
  if (!address) {
    const source = await findSource(given);
    return { ...source, stated: await readAbout(source, aboutFile) };
  }
  const { id, name } = getListedDataset(workspace, address.id);
  const { licence, credit } = datasetAbout(workspace, id);
  const inFile = aboutFile === undefined ? undefined : await readAbout({ name, path: given, files: [] }, aboutFile);
  const stated: About = {
    ...inFile,
    licence: inFile?.licence ?? (licence || undefined),
    credit: inFile?.credit ?? (credit || undefined),
  };
  return { name, path: given, stated };
}

/** Imports the sources and checks them, so that bad input is refused before a model is fetched. */
export function checkSources(
  request: SourceOptions & { workspace: string },
  reporter: Reporter,
): Promise<SourceSpec[]> {
  return withWorkspace(request.workspace, (workspace) =>
    checking(workspace, async (selected) => {
      const sources = await Array.fromAsync(request.sources, (given) =>
        describeSource(workspace, given, request.about),
      );
      const names = distinctNames(sources);
      const descriptions =
        request.descriptions === undefined ? undefined : await readDescriptions(request.descriptions);
      const specs = await Array.fromAsync(sources, async ({ path, stated }, index) => {
        selected.push(await select(workspace, { ...request, source: path }, reporter));
        const about = {
          licence: request.licence ?? stated?.licence,
          credit: request.credit ?? stated?.credit,
          instruction: request.instruction ?? stated?.instruction,
          exclude: request.exclude ?? stated?.exclude,
          descriptions: descriptions ?? stated?.descriptions,
        };
        return { ...selected[index], name: names[index], about };
      });
      const known = new Set<string>();
      for (const spec of specs) {
        const { notes, allLabels } = new BuildSource(workspace, spec);
        notes.forEach(reporter.note);
        for (const label of allLabels) known.add(labelKey(label));
      }
      const unknown = [...(request.exclude ?? []), ...(descriptions ?? []).map(([label]) => label)].filter(
        (label) => !known.has(labelKey(label)),
      );
      if (unknown.length > 0)
        reporter.note(
          `No source has the label ${quoteAll(unknown)}. Check the spelling in --exclude or --descriptions.`,
        );
      return specs;
    }),
  );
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
