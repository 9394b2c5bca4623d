import { join } from "node:path";
import { writeLines } from "../src-main/formats/whole-files.ts";
import { range } from "../src-main/numerics/vectors.ts";
import { credence, medianSeconds, run, scratch, times, type Finding } from "./measure.ts";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

type Measured = ReturnType<typeof credence>;

function growth([small, large]: Measured[]): string {
  return `${times(large.seconds / small.seconds)} the time (${large.seconds.toFixed(1)} s), ${times(large.megabytes / small.megabytes)} the memory (${large.megabytes} MB)`;
}

async function build(rows: number, textOf: (row: number) => string): Promise<Measured & { out: string }> {
  const [source, out] = [scratch(), scratch()];
  for (const split of ["validation", "test"]) {
    const lines = range(rows / 2)
      .values()
      .map((row) => JSON.stringify({ text: `${split} ${textOf(row)}`, label: row % 2 ? "odd" : "even" }));
    await writeLines(join(source, `${split}.jsonl`), lines);
  }
  const flags = [
    "--rows",
    `0,${rows / 2},${rows / 2}`,
    "--prefill",
    "Answer:",
    "--out",
    out,
    "--workspace",
    join(scratch(), "w.sqlite"),
  ];
  return { ...credence("build", source, "--model", MODEL, ...flags), out };
}

export async function scale(): Promise<Finding[]> {
  credence("models", "pull", MODEL);
  const scored = [await build(100, (row) => `row ${row}`), await build(1000, (row) => `row ${row}`)];
  // Copies of a prompt are scored once, which lets everything around the teacher be run on many rows.
  const repeated = [await build(20_000, () => "row"), await build(200_000, () => "row")];
  const [node, help] = [
    medianSeconds(() => run(process.execPath, ["-e", ""]), 9),
    medianSeconds(() => credence("--help"), 9),
  ];
  return [
    ["`build`, 135M, 100 to 1,000 rows", growth(scored)],
    ["`build`, 20,000 to 200,000 rows of repeated prompts", growth(repeated)],
    ["`calibrate` on those two datasets", growth(repeated.map(({ out }) => credence("calibrate", out)))],
    ["`--help`, beyond Node's own start", `${Math.round(1000 * (help - node))} ms`],
  ];
}
