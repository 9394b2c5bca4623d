import { join } from "node:path";
import { packageRoot } from "../../src-main/common/paths.ts";

export const MODEL_NAME = "HuggingFaceTB/SmolLM2-135M-Instruct";

/** The tests' own data folder, so that they never touch the user's. */
const TEST_HOME = join(packageRoot, ".cache");
export const MODEL_SOURCE = join(TEST_HOME, "SmolLM2-135M-Instruct");
export const ENCODER_NAME = "Xenova/all-MiniLM-L6-v2";
export const modelFile = (quant = "Q4_0") => join(TEST_HOME, `smol-${quant}.gguf`);
