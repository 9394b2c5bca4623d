import { Matrix, type Matrix32 } from "./matrix.ts";
import type { OnnxSession } from "./onnx-runtime.ts";

/** Below this many multiplications, plain loops finish before a call into the runtime does. */
const SMALL_PRODUCT = 200_000;

const sessions = new Map<string, Promise<OnnxSession>>();

/** An ONNX model of one Gemm node. The numbers are those of the fields in onnx.proto. */
async function gemmSession(transposed: "transA" | "transB"): Promise<OnnxSession> {
  const [{ PbfWriter }, { openOnnx }] = await Promise.all([import("pbf"), import("./onnx-runtime.ts")]);
  type Field = [tag: number, value: string | number | Field[]];
  const write = (fields: Field[], out: InstanceType<typeof PbfWriter>) => {
    for (const [tag, value] of fields) {
      if (typeof value === "string") out.writeStringField(tag, value);
      else if (typeof value === "number") out.writeVarintField(tag, value);
      else out.writeMessage(tag, write, value);
    }
  };
  const floatTensor = (name: string): Field[] => [[1, name], [2, [[1, [[1, 1]]]]]]; // prettier-ignore
  const node: Field[] = [[1, "a"], [1, "b"], [2, "product"], [4, "Gemm"], [5, [[1, transposed], [3, 1], [20, 2]]]]; // prettier-ignore
  const graph: Field[] = [[1, node], [2, "gemm"], [11, floatTensor("a")], [11, floatTensor("b")], [12, floatTensor("product")]]; // prettier-ignore
  const model = new PbfWriter();
  write([[1, 8], [7, graph], [8, [[2, 13]]]], model); // prettier-ignore
  return openOnnx(model.finish(), { enableMemPattern: false });
}

async function gemm(first: Matrix32, second: Matrix32, transposed: "transA" | "transB"): Promise<Matrix32> {
  const [rows, width, inner] =
    transposed === "transA" ? [first.width, second.width, first.rows] : [first.rows, second.rows, first.width];
  if (rows * width * inner < SMALL_PRODUCT) {
    const [a, b, product] = [first.values, second.values, Matrix.float32(rows, width)];
    const [rowStep, columnStep, aStep, bStep] = transposed === "transA" ? [1, 1, rows, width] : [inner, inner, 1, 1];
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < width; column++) {
        let total = 0;
        for (let at = 0; at < inner; at++) total += a[row * rowStep + at * aStep] * b[column * columnStep + at * bStep];
        product.values[row * width + column] = total;
      }
    }
    return product;
  }
  if (!sessions.has(transposed)) sessions.set(transposed, gemmSession(transposed));
  const { session, Tensor } = await (sessions.get(transposed) as Promise<OnnxSession>);
  const [a, b] = [first, second].map(({ values, rows, width }) => new Tensor("float32", values, [rows, width]));
  return new Matrix(rows, width, (await session.run({ a, b })).product.data as Float32Array);
}

/** A Bᵀ: the dot product of each row of the first with each row of the second. */
export function rowProducts(first: Matrix32, second: Matrix32): Promise<Matrix32> {
  return gemm(first, second, "transB");
}

/** Aᵀ B: for each column of `weights`, the sum of the rows under those weights. */
export function weightedSums(weights: Matrix32, rows: Matrix32): Promise<Matrix32> {
  return gemm(weights, rows, "transA");
}
