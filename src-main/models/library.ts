import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { digest } from "../common/digest.ts";
import { InputError } from "../common/errors.ts";
import { dataFolder } from "../common/paths.ts";
import { quote } from "../../src-shared/wording.ts";
import { partsOf, PREFERRED_QUANTS } from "./gguf-files.ts";

/** A model that is ready to load. */
export interface LocalModel {
  /** A repository, or the path that the user gave. */
  name: string;
  quant: string;
  /** The GGUF file, the first of a split model, or an encoder's ONNX file. */
  path: string;
  bytes: number;
}

/** `model.json`, beside the weights. */
export interface Manifest {
  name: string;
  quant: string;
  /** Absolute for a user's file that is used where it is. */
  file: string;
  /** Files and folders that belong beside it. */
  companions?: string[];
  /** For a converted folder, the state of its files at the time. */
  stamp?: string;
}

export type InstalledModel = LocalModel & Manifest & { folder: string };

export function modelsFolder(): string {
  return join(dataFolder(), "models");
}

function slug(name: string): string {
  return `${name
    .replace(/[^\w.]+/g, "-")
    .slice(-60)
    .replace(/^[.-]+/, "")}-${digest(name).slice(0, 8)}`;
}

/** Where a model's unfinished download and conversion are kept. */
export function stagingFolder(name: string): string {
  return join(modelsFolder(), ".staging", slug(name));
}

export async function sizeOfGguf(path: string): Promise<number> {
  const parts = await Promise.all(partsOf(path).map((part) => stat(part)));
  return parts.reduce((total, { size }) => total + size, 0);
}

async function readInstalled(folder: string): Promise<InstalledModel | undefined> {
  if (!existsSync(join(folder, "model.json"))) return undefined;
  const manifest = JSON.parse(await readFile(join(folder, "model.json"), "utf8")) as Manifest;
  const path = resolve(folder, manifest.file);
  return partsOf(path).every(existsSync) ? { ...manifest, folder, path, bytes: await sizeOfGguf(path) } : undefined;
}

export async function listModels(): Promise<InstalledModel[]> {
  const folders = existsSync(modelsFolder()) ? (await readdir(modelsFolder())).sort() : [];
  const models = await Promise.all(folders.map((folder) => readInstalled(join(modelsFolder(), folder))));
  return models.filter((model) => model !== undefined);
}

async function modelsNamed(name: string, quant: string | undefined): Promise<InstalledModel[]> {
  return (await listModels()).filter(
    (model) => model.name.toLowerCase() === name.toLowerCase() && (!quant || model.quant === quant),
  );
}

export async function findInstalled(name: string, quant: string | undefined): Promise<InstalledModel | undefined> {
  const models = await modelsNamed(name, quant);
  return PREFERRED_QUANTS.flatMap((preferred) => models.filter((model) => model.quant === preferred))[0] ?? models[0];
}

/** Moves a staged model into the library. The manifest comes last, so a model is listed only once it is whole. */
export async function install(manifest: Manifest): Promise<LocalModel> {
  const staging = stagingFolder(manifest.name);
  const folder = join(modelsFolder(), `${slug(manifest.name)}-${manifest.quant}`);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  await writeFile(join(staging, "model.json"), JSON.stringify(manifest));
  for (const file of [...partsOf(manifest.file), ...(manifest.companions ?? []), "model.json"])
    await rename(join(staging, file), join(folder, file));
  await rm(staging, { recursive: true });
  const path = join(folder, manifest.file);
  return { name: manifest.name, quant: manifest.quant, path, bytes: await sizeOfGguf(path) };
}

export async function listInPlace({ name, quant, path }: LocalModel): Promise<void> {
  const folder = join(modelsFolder(), `${slug(name)}-${quant}`);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "model.json"), JSON.stringify({ name, quant, file: path } satisfies Manifest));
}

/** Deletes only what Credence downloaded or converted, never a user's own files. */
export async function removeModel(name: string, quant: string | undefined): Promise<InstalledModel[]> {
  const names = [...new Set([name, resolve(name)])];
  const named = (await Promise.all(names.map((each) => modelsNamed(each, quant)))).flat();
  const models = named.length > 0 ? named : (await listModels()).filter(({ path }) => path === resolve(name));
  const folders = [...models.map(({ folder }) => folder), ...names.map(stagingFolder).filter(existsSync)];
  if (folders.length === 0) throw new InputError(`No model ${quote(name)} is installed. See "credence models list".`);
  const { check } = await import("proper-lockfile");
  for (const each of names) {
    if (await check(stagingFolder(each), { realpath: false }))
      throw new InputError(`${name} is being downloaded or converted. Stop that first.`);
  }
  await Promise.all(folders.map((folder) => rm(folder, { recursive: true })));
  return models;
}
