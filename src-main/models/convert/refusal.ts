import { InputError } from "../../common/errors.ts";

export function cannotConvert(reason: string): InputError {
  return new InputError(
    `Credence cannot convert this model: ${reason}. Use a GGUF repository of it instead (they are often named "…-GGUF"), ` +
      "or convert it with llama.cpp's convert_hf_to_gguf.py and give the .gguf file.",
  );
}
