import { GGUFValueType, serializeGgufMetadata, type GGUFTypedMetadata, type MetadataValue } from "@huggingface/gguf";

export type Metadata = Record<
  string,
  { value: MetadataValue; type: GGUFValueType; subType?: GGUFValueType } | undefined
>;

export interface TensorEntry {
  name: string;
  /** Outermost dimension first, as in PyTorch. */
  shape: number[];
  ggmlType: number;
  bytes: number;
}

const scalar =
  <T extends MetadataValue>(type: GGUFValueType) =>
  (value: T | undefined) =>
    value === undefined ? undefined : { value, type };
const list =
  <T extends string | number>(subType: GGUFValueType) =>
  (value: T[] | undefined) =>
    value && { value, type: GGUFValueType.ARRAY, subType };

/** Typed metadata values. An undefined value leaves its key out. */
export const typed = {
  text: scalar<string>(GGUFValueType.STRING),
  count: scalar<number>(GGUFValueType.UINT32),
  float: scalar<number>(GGUFValueType.FLOAT32),
  flag: scalar<boolean>(GGUFValueType.BOOL),
  texts: list<string>(GGUFValueType.STRING),
  integers: list<number>(GGUFValueType.INT32),
  floats: list<number>(GGUFValueType.FLOAT32),
};

const ALIGNMENT = 32;

export function paddingAfter(bytes: number): Uint8Array {
  return new Uint8Array((ALIGNMENT - (bytes % ALIGNMENT)) % ALIGNMENT);
}

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);

/** Everything in a GGUF file before the tensors' data. */
export function ggufHeader(metadata: Metadata, tensors: TensorEntry[]): Buffer {
  const entries = {
    version: typed.count(3),
    tensor_count: { value: BigInt(tensors.length), type: GGUFValueType.UINT64 },
    ...Object.fromEntries(Object.entries(metadata).filter(([, entry]) => entry !== undefined)),
  };
  const pieces = [serializeGgufMetadata(entries as GGUFTypedMetadata, { alignment: 1 })];
  let offset = 0;
  for (const { name, shape, ggmlType, bytes } of tensors) {
    pieces.push(
      uint64(name.length),
      Buffer.from(name),
      uint32(shape.length),
      ...shape.toReversed().map(uint64),
      uint32(ggmlType),
      uint64(offset),
    );
    offset += bytes + paddingAfter(bytes).length;
  }
  const header = Buffer.concat(pieces);
  return Buffer.concat([header, paddingAfter(header.length)]);
}
