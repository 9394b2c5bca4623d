import { InputError } from "../../common/errors.ts";
import type { ModelConfig } from "./config.ts";
import { typed, type Metadata } from "./gguf-header.ts";
import { cannotConvert } from "./refusal.ts";
import type { Piece } from "./sentencepiece.ts";
import { readTokenizerFiles, type TokenizerDefinition, type TokenizerFiles } from "./tokenizer-files.ts";

const NORMAL = 1,
  CONTROL = 3,
  USER_DEFINED = 4,
  UNUSED = 5;

const wordPattern = (digits: string) =>
  String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|${digits}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** llama.cpp knows pre-tokenizers by name. These are the ones whose steps are exactly the ones that it runs. */
const PRE_TOKENIZERS = new Map([
  ["words", "gpt-2"],
  ["each digit, words", "smollm"],
  [`${wordPattern(String.raw`\p{N}`)}, bytes`, "qwen2"],
  [`${wordPattern(String.raw`\p{N}{1,3}`)}, bytes`, "llama-bpe"],
]);

function preTokenizerName({ pre_tokenizer: pre, normalizer }: TokenizerDefinition): string {
  const steps = (pre?.pretokenizers ?? (pre ? [pre] : [])).map((step) => {
    if (step.type === "ByteLevel" && !step.add_prefix_space) return step.use_regex === false ? "bytes" : "words";
    if (step.type === "Digits" && step.individual_digits) return "each digit";
    return step.type === "Split" ? (step.pattern as { Regex?: string }).Regex : step.type;
  });
  const name = PRE_TOKENIZERS.get(steps.join(", "));
  if (!name || (normalizer && normalizer.type !== "NFC"))
    throw cannotConvert("its tokenizer splits text in a way that Credence does not know");
  return name;
}

function tokenTable(base: Iterable<[id: number, piece: Piece]>, added: TokenizerFiles["added"], size: number): Piece[] {
  const table = Array.from({ length: size }, (_, id) => ({ text: `[PAD${id}]`, score: -10_000, type: UNUSED }));
  for (const [id, piece] of base) {
    if (id >= size)
      throw new InputError(
        `The tokenizer has more tokens than the model's ${size}. Use the tokenizer that was saved with these weights.`,
      );
    table[id] = piece;
  }
  for (const { id, content, special } of added.filter((token) => token.id < size)) {
    const isControl = special || /^<[|｜].*[|｜]>$/.test(content);
    table[id] = {
      text: isControl ? content : content.replaceAll("▁", " "),
      score: -1000,
      type: isControl ? CONTROL : USER_DEFINED,
    };
  }
  return table;
}

function vocabularyOf(
  { definition, pieces, added }: TokenizerFiles,
  size: number,
): { table: Piece[]; metadata: Metadata } {
  if (pieces) {
    const table = tokenTable(pieces.entries(), added, size);
    const scores = typed.floats(table.map(({ score }) => score));
    return {
      table,
      metadata: {
        "tokenizer.ggml.model": typed.text("llama"),
        "tokenizer.ggml.pre": typed.text("default"),
        "tokenizer.ggml.scores": scores,
      },
    };
  }
  if (!definition)
    throw new InputError(
      "The model has no tokenizer.json or tokenizer.model. Copy its tokenizer's files beside config.json.",
    );
  if (definition.model.byte_fallback) {
    throw new InputError(
      "The model's SentencePiece tokenizer needs its tokenizer.model, which holds the pieces' scores. Copy that file from the base model.",
    );
  }
  const pre = preTokenizerName(definition);
  const base = Object.entries(definition.model.vocab).map(([text, id]): [number, Piece] => [
    id,
    { text, score: 0, type: NORMAL },
  ]);
  const merges = definition.model.merges.map((merge) => (Array.isArray(merge) ? merge.join(" ") : merge));
  return {
    table: tokenTable(base, added, size),
    metadata: {
      "tokenizer.ggml.model": typed.text("gpt2"),
      "tokenizer.ggml.pre": typed.text(pre),
      "tokenizer.ggml.merges": typed.texts(merges),
      "tokenizer.ggml.normalizer.nfc": typed.flag(definition.normalizer ? true : undefined),
    },
  };
}

/** The post-processor is what really runs, so it overrules the setting. */
function addsBos({ definition, settings }: TokenizerFiles): boolean | undefined {
  const post = definition?.post_processor;
  const steps = post?.processors ?? (post ? [post] : []);
  const template = steps.find(({ type }) => type === "TemplateProcessing");
  if (template) return "SpecialToken" in (template.single as object[])[0];
  return steps.length > 0 ? false : (settings.add_bos_token ?? undefined);
}

export async function vocabularyMetadata(folder: string, config: ModelConfig): Promise<Metadata> {
  const files = await readTokenizerFiles(folder);
  const { table, metadata } = vocabularyOf(files, config.vocab_size);
  const tokens = table.map(({ text }) => text);
  const idOf = (name: string | null | undefined, configured?: number | number[] | null) => {
    const id = name && tokens.includes(name) ? tokens.indexOf(name) : [configured ?? []].flat()[0];
    return typed.count(id >= 0 && id < tokens.length ? id : undefined);
  };
  const { settings } = files;
  return {
    ...metadata,
    "tokenizer.ggml.tokens": typed.texts(tokens),
    "tokenizer.ggml.token_type": typed.integers(table.map(({ type }) => type)),
    "tokenizer.ggml.bos_token_id": idOf(settings.bos_token, config.bos_token_id),
    "tokenizer.ggml.eos_token_id": idOf(settings.eos_token, config.eos_token_id),
    "tokenizer.ggml.unknown_token_id": idOf(settings.unk_token),
    "tokenizer.ggml.padding_token_id": idOf(settings.pad_token, config.pad_token_id),
    "tokenizer.ggml.add_bos_token": typed.flag(addsBos(files)),
    "tokenizer.ggml.add_space_prefix": typed.flag(settings.add_prefix_space ?? undefined),
    "tokenizer.chat_template": typed.text(files.chatTemplate),
  };
}
