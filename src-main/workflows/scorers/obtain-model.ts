import { mkdir, readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { digest, digestFiles } from "../../common/digest.ts";
import { InputError } from "../../common/errors.ts";
import type { Monitor } from "../../common/progress.ts";
import { byteSize, quote } from "../../../src-shared/wording.ts";
import { TARGET_QUANTS, type TargetQuant } from "../../models/convert/quantise.ts";
import { cannotConvert } from "../../models/convert/refusal.ts";
import { WEIGHT_INDEX } from "../../models/convert/safetensors.ts";
import { TOKENIZER_FILES } from "../../models/convert/tokenizer-files.ts";
import { downloadFiles, totalSize } from "../../models/download.ts";
import { downloadEncoder, isEncoderRepository, ONNX, useEncoderAt } from "../../models/encoder-files.ts";
import { checkGgufFiles, chooseGguf, ggufModels, partsOf, quantOf } from "../../models/gguf-files.ts";
import { listHubFiles, type HubFile } from "../../models/hub.ts";
import {
  findInstalled,
  install,
  sizeOfGguf,
  stagingFolder,
  type LocalModel,
  type Manifest,
} from "../../models/library.ts";
import { isServerAddress, locateModel, type ModelPlace } from "../../models/model-name.ts";
import { defaultTeacher, describeBackend } from "../../scoring/backend.ts";
import { remember } from "../../store/memos.ts";
import type { Workspace } from "../../store/workspace.ts";
import { offload } from "../threads/offload.ts";
import type { ModelChoice } from "./chosen.ts";

const DESCRIBING_FILES = ["config.json", WEIGHT_INDEX, ...TOKENIZER_FILES];

async function useGguf(path: string): Promise<LocalModel> {
  const parts = partsOf(path);
  await checkGgufFiles(parts);
  return { name: parts[0], quant: quantOf(path) ?? "GGUF", path: parts[0], bytes: await sizeOfGguf(path) };
}

function targetQuant(given: string = "Q4_0"): TargetQuant {
  const quant = TARGET_QUANTS.find((known) => known === given);
  if (!quant)
    throw new InputError(
      `Credence converts to ${TARGET_QUANTS.join(", ")}, not ${quote(given)}. Choose one of those, or use a GGUF repository.`,
    );
  return quant;
}

function checkHasSafetensors(names: string[]): void {
  if (names.includes("adapter_config.json") && !names.includes("config.json")) {
    throw new InputError(
      "This is an adapter, not a whole model. Merge it into its base model (merge_and_unload in PEFT), save that, and give its folder.",
    );
  }
  if (!names.includes("config.json") || !names.some((name) => name === "model.safetensors" || name === WEIGHT_INDEX)) {
    throw cannotConvert("it has neither a GGUF file nor model.safetensors with a config.json");
  }
}

async function convert(folder: string, name: string, quant: TargetQuant, monitor: Monitor): Promise<Manifest> {
  const file = `model-${quant}.gguf`;
  await offload("convertModel", { folder, name: basename(name), quant, out: join(stagingFolder(name), file) }, monitor);
  return { name, quant, file };
}

async function download({ name, quant }: ModelPlace, monitor: Monitor): Promise<Manifest> {
  const folder = stagingFolder(name);
  const files = await listHubFiles(name, monitor.signal);
  const among = (names: string[]) => files.filter(({ path }) => names.includes(path));
  const fetchWeights = (weights: HubFile[], afterwards: string) => {
    monitor.note(`Downloading ${name}: ${byteSize(totalSize(weights))}${afterwards}.`);
    return downloadFiles(weights, folder, "Downloading", monitor);
  };

  const paths = files.map(({ path }) => path);
  if (ggufModels(paths).length > 0) {
    const first = chooseGguf(name, ggufModels(paths), quant);
    await fetchWeights(among(partsOf(first)), "");
    return { name, quant: (await useGguf(join(folder, basename(first)))).quant, file: basename(first) };
  }
  if (isEncoderRepository(paths)) return downloadEncoder(name, files, monitor);
  checkHasSafetensors(paths);
  const target = targetQuant(quant);
  await downloadFiles(among(DESCRIBING_FILES), folder, "Reading the model's description", monitor);
  await fetchWeights(among(await offload("checkConvertible", { folder }, monitor)), `, to be converted to ${target}`);
  return convert(folder, name, target, monitor);
}

/** One process at a time works on a model; the others wait, and then find it installed. */
async function lockStaging(name: string, monitor: Monitor): Promise<() => Promise<void>> {
  const folder = stagingFolder(name);
  await mkdir(folder, { recursive: true });
  for (;;) {
    try {
      return await lock(folder, { realpath: false, onCompromised: (error) => monitor.note(error.message) });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
      monitor.progress({
        stage: `Waiting for another process to finish with ${name}`,
        done: 0,
        total: null,
        unit: "bytes",
      });
      await delay(500, undefined, { signal: monitor.signal });
    }
  }
}

async function installOnce(
  { name, quant }: ModelPlace,
  stamp: string | undefined,
  monitor: Monitor,
  stage: () => Promise<Manifest>,
): Promise<LocalModel> {
  const current = async (wanted: string | undefined) => {
    const model = await findInstalled(name, wanted);
    return (
      model && model.stamp === stamp && { name: model.name, quant: model.quant, path: model.path, bytes: model.bytes }
    );
  };
  const ready = await current(quant);
  if (ready) return ready;
  const unlock = await lockStaging(name, monitor);
  try {
    const meanwhile = await current(quant);
    if (meanwhile) return meanwhile;
    await mkdir(stagingFolder(name), { recursive: true });
    return await install({ ...(await stage()), stamp });
  } finally {
    // The lock may have lapsed while the machine slept.
    await unlock().catch(() => undefined);
  }
}

async function useFolder(place: ModelPlace, monitor: Monitor): Promise<LocalModel> {
  const { name: folder } = place;
  const names = (await readdir(folder)).sort();
  if (ggufModels(names).length > 0) return useGguf(join(folder, chooseGguf(folder, ggufModels(names), place.quant)));
  checkHasSafetensors(names);
  const quant = targetQuant(place.quant);
  // A fine-tune that is saved again over the same folder must be converted again.
  const inputs = names.filter((name) => name.endsWith(".safetensors") || DESCRIBING_FILES.includes(name));
  const states = await Promise.all(inputs.map((name) => stat(join(folder, name))));
  const stamp = digest(
    inputs,
    states.map(({ size, mtimeMs }) => [size, mtimeMs]),
  );
  return installOnce({ ...place, quant }, stamp, monitor, () => convert(folder, folder, quant, monitor));
}

async function placeOf({ model, quant }: ModelChoice): Promise<ModelPlace> {
  return locateModel(model ?? defaultTeacher(await describeBackend()), quant);
}

/** A GGUF file for whatever the user named, downloaded and converted only if that has not been done before. */
export async function obtainModel(choice: ModelChoice, monitor: Monitor): Promise<LocalModel> {
  const place = await placeOf(choice);
  if (place.kind === "file") return useGguf(place.name);
  return place.kind === "folder"
    ? useFolder(place, monitor)
    : installOnce(place, undefined, monitor, () => download(place, monitor));
}

export async function obtainTeacher(choice: ModelChoice, monitor: Monitor): Promise<LocalModel> {
  const model = await obtainModel(choice, monitor);
  if (model.quant !== ONNX) return model;
  throw new InputError(`${model.name} is a sentence encoder, not a language model. Give it to --encoder.`);
}

/** An encoder's ONNX file, downloaded only if that has not been done before. */
export async function obtainEncoder(given: string, monitor: Monitor): Promise<LocalModel> {
  const { kind, name } = locateModel(given, undefined);
  if (kind !== "repository") return useEncoderAt(name);
  return installOnce({ kind, name, quant: ONNX }, undefined, monitor, async () =>
    downloadEncoder(name, await listHubFiles(name, monitor.signal), monitor),
  );
}

/** The SHA-256 of a model's files. It is worked out again only when they change. */
export async function digestOfModel(workspace: Workspace, paths: string[], monitor: Monitor): Promise<string> {
  const files = await Promise.all(paths.map((path) => stat(path)));
  const states = files.map(({ size, mtimeMs, ctimeMs }) => [size, mtimeMs, ctimeMs]);
  const total = files.reduce((bytes, { size }) => bytes + size, 0);
  return remember(workspace, ["sha256", paths, states], () =>
    digestFiles(paths, (done) => monitor.progress({ stage: "Identifying the model", done, total, unit: "bytes" })),
  );
}

/** The repository that would have to be downloaded, if any. The hub is not asked. */
export async function nameIfAbsent(choice: ModelChoice): Promise<string | undefined> {
  if (isServerAddress(choice.model)) return undefined;
  const { kind, name, quant } = await placeOf(choice);
  return kind === "repository" && !(await findInstalled(name, quant)) ? name : undefined;
}

/** How much `obtainModel` would download, so that the window can say so first. */
export async function describeOffer(choice: ModelChoice, signal: AbortSignal): Promise<{ downloadBytes: number }> {
  if (!(await nameIfAbsent(choice))) return { downloadBytes: 0 };
  const { name, quant } = await placeOf(choice);
  const files = await listHubFiles(name, signal);
  const models = ggufModels(files.map(({ path }) => path));
  const parts = models.length > 0 ? partsOf(chooseGguf(name, models, quant)) : undefined;
  return {
    downloadBytes: totalSize(
      files.filter(({ path }) => parts?.includes(path) ?? /^model[^/]*\.safetensors$/.test(path)),
    ),
  };
}
