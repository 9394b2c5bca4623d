import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { InputError } from "../../common/errors.ts";
import { readCheckedJson } from "../../formats/checked-json.ts";
import { cannotConvert } from "./refusal.ts";

export interface SourceTensor {
  name: string;
  shape: number[];
  /** Fills `values` from the tensor's element `start` on. */
  read: (start: number, values: Float32Array) => void;
}

export const WEIGHT_INDEX = "model.safetensors.index.json";

/** The format's own limit. */
const MAX_HEADER_BYTES = 100e6;

const header = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(z.int().min(0)), data_offsets: z.tuple([z.int(), z.int()]) }),
);

function widenBfloat16(bytes: ArrayBuffer, values: Float32Array): void {
  const halves = new Uint16Array(bytes, 0, values.length);
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  for (let index = 0; index < bits.length; index++) bits[index] = halves[index] << 16;
}

const DTYPES = new Map<string, { size: number; widen: (bytes: ArrayBuffer, values: Float32Array) => void }>([
  ["BF16", { size: 2, widen: widenBfloat16 }],
  ["F16", { size: 2, widen: (bytes, values) => values.set(new Float16Array(bytes, 0, values.length)) }],
  ["F32", { size: 4, widen: (bytes, values) => values.set(new Float32Array(bytes, 0, values.length)) }],
]);

function readInto(bytes: Uint8Array<ArrayBuffer>, path: string, position: number): ArrayBuffer {
  const file = openSync(path, "r");
  try {
    readSync(file, bytes, 0, bytes.length, position);
  } finally {
    closeSync(file);
  }
  return bytes.buffer;
}

export function elementsOf(shape: number[]): number {
  return shape.reduce((product, size) => product * size, 1);
}

export function readSafetensors(path: string): SourceTensor[] {
  const damaged = new InputError(
    `${path} is cut short or is no safetensors file. Download or save it again (with git, run "git lfs pull").`,
  );
  const fileSize = statSync(path).size;
  const headerSize = Number(new DataView(readInto(new Uint8Array(8), path, 0)).getBigUint64(0, true));
  if (headerSize > Math.min(MAX_HEADER_BYTES, fileSize - 8)) throw damaged;
  let entries: z.infer<typeof header>;
  try {
    const json = Buffer.from(readInto(new Uint8Array(headerSize), path, 8)).toString();
    entries = header.parse(JSON.parse(json, (key, value: unknown) => (key === "__metadata__" ? undefined : value)));
  } catch {
    throw damaged;
  }
  // Reused, since fresh memory costs more than the read.
  let scratch = new Uint8Array();
  return Object.entries(entries).map(
    ([
      name,
      {
        dtype,
        shape,
        data_offsets: [from, to],
      },
    ]) => {
      const type = DTYPES.get(dtype);
      if (!type) throw cannotConvert(`its tensor ${name} is stored as ${dtype}, not BF16, F16 or F32`);
      const position = 8 + headerSize + from;
      if (to - from !== elementsOf(shape) * type.size || position + to - from > fileSize) throw damaged;
      const read = (start: number, values: Float32Array) => {
        const length = values.length * type.size;
        if (scratch.length < length) scratch = new Uint8Array(length);
        type.widen(readInto(scratch.subarray(0, length), path, position + start * type.size), values);
      };
      return { name, shape, read };
    },
  );
}

/** The names of a model's weight files: the shards that its index lists, or the single file. */
export async function weightFiles(folder: string): Promise<string[]> {
  if (!existsSync(join(folder, WEIGHT_INDEX))) return ["model.safetensors"];
  const index = await readCheckedJson(
    join(folder, WEIGHT_INDEX),
    z.object({ weight_map: z.record(z.string(), z.string()) }),
  );
  return [...new Set(Object.values(index.weight_map).map((name) => basename(name)))];
}
