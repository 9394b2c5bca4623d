// Writes fixtures/conversion.json from llama.cpp's own converter and quantiser.
// Usage: node test/references/conversion.ts PYTHON LLAMA_CPP_CHECKOUT SMOLLM2_135M_FOLDER
import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { summariseGguf } from "../support/gguf.ts";
import { TINY_MODELS, writeTinyModel } from "../support/tiny-models.ts";

const [python, llamaCpp, smol] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "conversion-"));

function convert(folder, name) {
  const files = Object.fromEntries(
    ["F16", "Q8_0", "Q4_0"].map((quant) => [quant, join(scratch, `${name}-${quant}.gguf`)]),
  );
  execFileSync(python, [join(llamaCpp, "convert_hf_to_gguf.py"), folder, "--outtype", "f16", "--outfile", files.F16]);
  for (const quant of ["Q8_0", "Q4_0"])
    execFileSync(join(llamaCpp, "build", "bin", "llama-quantize"), [files.F16, files[quant], quant]);
  return files;
}

const expected = {};
for (const name of Object.keys(TINY_MODELS)) {
  for (const [quant, file] of Object.entries(convert(writeTinyModel(join(scratch, name), name), name))) {
    expected[`${name} ${quant}`] = await summariseGguf(file);
  }
}
expected["smol"] = { metadata: (await summariseGguf(convert(smol, "smol").Q4_0)).metadata };
writeFileSync(join(import.meta.dirname, "..", "fixtures", "conversion.json"), `${JSON.stringify(expected)}\n`);
console.log(`The converted files are in ${scratch}.`);
