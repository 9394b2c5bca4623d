import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { InputError } from "../common/errors.ts";
import { startOf } from "../../src-shared/wording.ts";
import { readJsonFile } from "../formats/tables/json.ts";
import { settingsFolder } from "../models/encoder-files.ts";
import type { EncoderSettings } from "../models/encoder-settings.ts";
import type { LocalModel } from "../models/library.ts";
import { Matrix, type Matrix32 } from "../numerics/matrix.ts";
import { openOnnx, type OnnxSession } from "../numerics/onnx-runtime.ts";
import { addScaled, range, toUnitLength } from "../numerics/vectors.ts";
import { markerBreaker } from "./control-names.ts";

interface Chunk {
  /** The index of its text. */
  text: number;
  tokens: number[];
}

const TOKENS_PER_BATCH = 2048;
/** A text is read this far. */
export const MAX_TEXT_LENGTH = 20_000;

/** A run costs as much as about this many tokens before it does any. */
const MAX_PADDING = 32;

/** Each batch has its longest chunk first, and takes shorter ones only while padding them costs less than another run. */
function* batchesOf(chunks: Chunk[], maxPadding: number): Generator<Chunk[]> {
  let [batch, padding]: [Chunk[], number] = [[], 0];
  for (const chunk of chunks.toSorted((first, second) => second.tokens.length - first.tokens.length)) {
    const { length } = (batch.at(0) ?? chunk).tokens;
    padding += length - chunk.tokens.length;
    if (padding > maxPadding || batch.length * length >= TOKENS_PER_BATCH) {
      yield batch;
      [batch, padding] = [[], 0];
    }
    batch.push(chunk);
  }
  if (batch.length > 0) yield batch;
}

/** A sentence encoder. A text's vector has length 1; a long text's is the mean of its chunks'. */
export class Encoder {
  readonly #onnx: OnnxSession;
  readonly #tokenizer: Tokenizer;
  readonly #settings: EncoderSettings;
  readonly #asText: (text: string) => string;
  readonly #before: number[];
  readonly #after: number[];

  private constructor(onnx: OnnxSession, tokenizer: Tokenizer, settings: EncoderSettings) {
    this.#onnx = onnx;
    this.#tokenizer = tokenizer;
    this.#settings = settings;
    const markers = [...tokenizer.get_added_tokens_decoder().values()].filter(({ special }) => special);
    this.#asText = markerBreaker(
      markers.map(({ content }) => content),
      " ",
    );
    const [framed, bare] = [true, false].map((add_special_tokens) => tokenizer.encode("a", { add_special_tokens }).ids);
    this.#before = framed.slice(0, framed.indexOf(bare[0]));
    this.#after = framed.slice(this.#before.length + bare.length);
  }

  static async load({ name, path }: LocalModel, settings: EncoderSettings): Promise<Encoder> {
    const [vocabulary, config] = await Promise.all(
      ["tokenizer.json", "tokenizer_config.json"].map((file) => readJsonFile(join(settingsFolder(path), file))),
    );
    const onnx = await openOnnx(path).catch((error: Error) => {
      throw new InputError(
        `${path} cannot be loaded (${error.message}). If it is cut short or damaged, download it again.`,
      );
    });
    if (settings.hasDenseLayers && !onnx.session.outputNames.includes("sentence_embedding"))
      throw new InputError(`${name} has layers after its pooling that its ONNX file lacks. Choose another encoder.`);
    return new Encoder(onnx, new Tokenizer(vocabulary as object, config as object), settings);
  }

  get runtime(): string {
    return this.#onnx.runtime;
  }

  async embed(texts: string[], onShareDone?: (share: number) => void): Promise<Float32Array[]> {
    const chunks = texts.flatMap((text, index) => this.#chunksOf(text).map((tokens) => ({ text: index, tokens })));
    const vectors: Float32Array[] = [];
    let done = 0;
    for (const batch of batchesOf(chunks, this.#onnx.session.inputNames.includes("attention_mask") ? MAX_PADDING : 0)) {
      const pooled = await this.#run(batch);
      batch.forEach(({ text, tokens }, row) =>
        addScaled((vectors[text] ??= new Float32Array(pooled.width)), tokens.length, toUnitLength(pooled.row(row))),
      );
      onShareDone?.((done += batch.length) / chunks.length);
    }
    return vectors.map(toUnitLength);
  }

  dispose(): Promise<void> {
    return this.#onnx.session.release();
  }

  /** Even chunks, each with the model's markers and prefix. */
  #chunksOf(text: string): number[][] {
    const { prefix, maxTokens } = this.#settings;
    const tokenize = (words: string) => this.#tokenizer.encode(words, { add_special_tokens: false }).ids;
    const tokens = tokenize(prefix + this.#asText(startOf(text, MAX_TEXT_LENGTH)));
    const before = [...this.#before, ...tokens.splice(0, prefix ? tokenize(prefix.trimEnd()).length : 0)];
    const count = Math.max(1, Math.ceil(tokens.length / (maxTokens - before.length - this.#after.length)));
    const edge = (chunk: number) => Math.round((chunk * tokens.length) / count);
    return range(count).map((chunk) => before.concat(tokens.slice(edge(chunk), edge(chunk + 1)), this.#after));
  }

  async #run(batch: Chunk[]): Promise<Matrix32> {
    const { session, Tensor } = this.#onnx;
    const { length } = batch[0].tokens;
    const cells = (valueAt: (token: number, place: number) => number) => {
      const values = new BigInt64Array(batch.length * length);
      batch.forEach(({ tokens }, row) =>
        tokens.forEach((token, place) => (values[row * length + place] = BigInt(valueAt(token, place)))),
      );
      return values;
    };
    const inputs: Record<string, Parameters<typeof cells>[0]> = {
      input_ids: (token) => token,
      attention_mask: () => 1,
      position_ids: (_, place) => place,
    };
    const feeds = session.inputNames.map(
      (name) => [name, new Tensor("int64", cells(inputs[name] ?? (() => 0)), [batch.length, length])] as const,
    );
    const output = session.outputNames.find((name) => name === "sentence_embedding") ?? session.outputNames[0];
    const { data, dims } = (await session.run(Object.fromEntries(feeds), [output]))[output];
    const states = new Matrix(data.length / (dims.at(-1) as number), dims.at(-1) as number, data as Float32Array);
    return dims.length === 2 ? states : this.#pool(states, batch);
  }

  #pool(states: Matrix32, batch: Chunk[]): Matrix32 {
    const { pooling = "mean" } = this.#settings;
    const pooled = Matrix.float32(batch.length, states.width);
    for (let row = 0; row < pooled.rows; row++) {
      const vector = pooled.row(row);
      const [first, { length }] = [row * batch[0].tokens.length, batch[row].tokens];
      vector.set(states.row(first + (pooling === "lasttoken" ? length - 1 : 0)));
      for (let token = 1; token < length; token++) {
        const state = states.row(first + token);
        if (pooling === "mean") addScaled(vector, 1, state);
        else if (pooling === "max") state.forEach((value, at) => (vector[at] = Math.max(vector[at], value)));
      }
    }
    return pooled;
  }
}
