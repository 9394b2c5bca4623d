import { writeFileSync } from "node:fs";
import { join } from "node:path";

const ENCODERS = {
  F32: (values) => Buffer.from(values.buffer),
  F16: (values) => Buffer.from(new Float16Array(values).buffer),
  BF16: (values) => Buffer.from(Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16).buffer),
};

function writeShard(path, tensors, dtype) {
  const bodies = tensors.map(({ values }) => ENCODERS[dtype](values));
  let offset = 0;
  const entries = tensors.map(({ name, shape }, index) => [
    name,
    { dtype, shape, data_offsets: [offset, (offset += bodies[index].length)] },
  ]);
  const header = Buffer.from(JSON.stringify({ __metadata__: { format: "pt" }, ...Object.fromEntries(entries) }));
  writeFileSync(path, Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, ...bodies]));
}

/** Saves tensors as transformers does: one file, or shards with an index. */
export function writeSafetensors(folder, tensors, dtype, shards = 1) {
  if (shards === 1) return writeShard(join(folder, "model.safetensors"), tensors, dtype);
  const fileOf = (index) => `model-0000${(index % shards) + 1}-of-0000${shards}.safetensors`;
  for (const [file, held] of Map.groupBy(tensors, (_, index) => fileOf(index)))
    writeShard(join(folder, file), held, dtype);
  const weight_map = Object.fromEntries(tensors.map(({ name }, index) => [name, fileOf(index)]));
  writeFileSync(join(folder, "model.safetensors.index.json"), JSON.stringify({ metadata: {}, weight_map }));
}
