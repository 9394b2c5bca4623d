export const TARGET_QUANTS = ["Q4_0", "Q8_0", "F16"] as const;

export type TargetQuant = (typeof TARGET_QUANTS)[number];

export interface TensorFormat {
  ggmlType: number;
  bytesFor: (values: number) => number;
  encode: (values: Float32Array, out: Uint8Array) => void;
}

export const BLOCK = 32;

/** Where a block's first value of largest size is. Floats' sizes order as their bits do, which spares a branch that cannot be predicted. */
function largestIn(bits: Int32Array, from: number): number {
  let largest = 0,
    where = from;
  for (let at = from; at < from + BLOCK; at++) {
    const shortfall = (largest - (bits[at] & 0x7fffffff)) | 0;
    const isLarger = shortfall >> 31;
    largest = (largest - (shortfall & isLarger)) | 0;
    where ^= (where ^ at) & isLarger;
  }
  return where;
}

// Every step is rounded to float32, as in ggml's reference code, so that the bytes come out the same.

/** A block is a float16 scale and 32 four-bit steps. The value of largest size maps to −8. */
function encodeQ4(values: Float32Array, out: Uint8Array): void {
  const halves = new Float16Array(out.buffer, out.byteOffset, out.length >> 1);
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  for (let from = 0, to = 0; from < values.length; from += BLOCK, to += 18) {
    const scale = Math.fround(values[largestIn(bits, from)] / -8);
    const inverse = scale === 0 ? 0 : Math.fround(1 / scale);
    halves[to >> 1] = scale;
    for (let index = 0; index < 16; index++) {
      const low = Math.fround(Math.fround(values[from + index] * inverse) + 8.5) | 0;
      const high = Math.fround(Math.fround(values[from + 16 + index] * inverse) + 8.5) | 0;
      // A step of 16 becomes 15.
      out[to + 2 + index] = (low - (low >> 4)) | ((high - (high >> 4)) << 4);
    }
  }
}

/** A block is a float16 scale and 32 signed bytes. */
function encodeQ8(values: Float32Array, out: Uint8Array): void {
  const halves = new Float16Array(out.buffer, out.byteOffset, out.length >> 1);
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  for (let from = 0, to = 0; from < values.length; from += BLOCK, to += 34) {
    const scale = Math.fround(Math.abs(values[largestIn(bits, from)]) / 127);
    const inverse = scale === 0 ? 0 : Math.fround(1 / scale);
    halves[to >> 1] = scale;
    for (let index = 0; index < BLOCK; index++) {
      // Halves round away from zero, unlike Math.round.
      const step = Math.fround(values[from + index] * inverse);
      out[to + 2 + index] = (step + 0.5 + (bits[from + index] >> 31)) | 0;
    }
  }
}

export const FORMATS: Record<TargetQuant | "F32", TensorFormat> = {
  F32: {
    ggmlType: 0,
    bytesFor: (values) => values * 4,
    encode: (values, out) => new Float32Array(out.buffer, out.byteOffset).set(values),
  },
  F16: {
    ggmlType: 1,
    bytesFor: (values) => values * 2,
    encode: (values, out) => new Float16Array(out.buffer, out.byteOffset).set(values),
  },
  Q4_0: { ggmlType: 2, bytesFor: (values) => (values / BLOCK) * 18, encode: encodeQ4 },
  Q8_0: { ggmlType: 8, bytesFor: (values) => (values / BLOCK) * 34, encode: encodeQ8 },
};
