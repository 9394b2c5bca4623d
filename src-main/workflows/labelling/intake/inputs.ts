import { basename } from "node:path";
import type { LabellingSettings } from "../../../analysis/labelling.ts";
import type { Policy } from "../../../analysis/policy/policy.ts";
import { InputError } from "../../../common/errors.ts";
import type { Reporter } from "../../../common/progress.ts";
import { readDatasetAddress } from "../../../../src-shared/dataset-address.ts";
import { readDescriptions } from "../../../formats/about.ts";
import { findSource, type ReadingOptions } from "../../../formats/labelled-texts.ts";
import { readSheetFile, type SheetFile } from "../../../formats/labelling/sheet-file.ts";
import { readOptionList } from "../../../formats/orders/option-list.ts";
import { getRun, type Run } from "../../../store/runs.ts";
import type { Workspace } from "../../../store/workspace.ts";
import { addressed } from "../../dataset/select.ts";
import type { Selection } from "../../dataset/selection.ts";
import { policyNamed } from "../policies.ts";

export interface LabelRequest
  extends ReadingOptions, Partial<Pick<LabellingSettings, "encoder" | "target" | "delta" | "seed">> {
  /** A table, or a dataset's address. */
  file: string;
  question?: string;
  options?: string;
  descriptions?: string;
  instruction?: string;
  none?: string;
  /** False turns off the one that an earlier step used. */
  policy?: string | false;
  run?: number | false;
  labelsAreRandom?: boolean;
  /** Tables of rows with their labels, such as `toLabel` once it is filled in. */
  answers?: string[];
  author?: string;
  /** Labels that look like slips are meant as new classes. */
  newLabels?: boolean;
  /** What becomes of the rows that a returned file lacks. */
  missing?: "keep" | "drop";
  /** Go on from an output whose labelling this workspace does not have. */
  recover?: boolean;
  /** The job had begun, so its dataset may since have been removed from the lists. */
  isResumed?: boolean;
}

/** All that a request names, read from its files. */
export interface Inputs {
  source: { file: SheetFile; name: string } | Pick<Selection, "dataset" | "rows">;
  answers: SheetFile[];
  options: string[] | undefined;
  descriptions: [label: string, description: string][] | undefined;
  policy: Policy | undefined;
  run: Run | undefined;
}

export async function readInputs(workspace: Workspace, request: LabelRequest, reporter: Reporter): Promise<Inputs> {
  const { file } = request;
  if (request.policy && request.options !== undefined)
    throw new InputError("A policy has its own options. Leave out --options.");
  if (request.policy && request.run) throw new InputError("Give --policy or --run, not both.");
  const descriptions = request.descriptions === undefined ? undefined : await readDescriptions(request.descriptions);
  const options = request.options === undefined ? undefined : await readOptionList(request.options);
  const policy = request.policy ? await policyNamed(workspace, request.policy) : undefined;
  const onRows = (done: number) =>
    reporter.progress({ stage: `Reading ${basename(file)}`, done, total: null, unit: "rows" });
  const source = readDatasetAddress(file)
    ? (addressed(workspace, { ...request, source: file }) as Pick<Selection, "dataset" | "rows">)
    : { file: await readSheetFile(file, request, onRows), name: (await findSource(file)).name };
  const answers = await Array.fromAsync(request.answers ?? [], (path) =>
    readSheetFile(path, { ...request, encoding: undefined, sheet: undefined }),
  );
  return {
    source,
    answers,
    options,
    descriptions,
    policy,
    run: request.run ? getRun(workspace, request.run) : undefined,
  };
}
