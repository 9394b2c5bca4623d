import { Template } from "@huggingface/jinja";
import { InputError } from "../common/errors.ts";

/** What a model's chat template puts before and after the user's message, up to where its answer starts. */
export interface ChatFrame {
  before: string;
  after: string;
}

export interface ChatTemplate {
  source: string;
  bos: string;
  eos: string;
}

const MESSAGE = "\uE000message\uE000";

/** Some templates print today's date, which would change every prompt overnight. */
function fixedDate(format: string): string {
  const parts: Record<string, string> = { Y: "2024", m: "07", d: "26", b: "Jul", B: "July" };
  return format.replace(/%(.)/g, (_, code: string) => parts[code] ?? "00");
}

/** Some templates refuse a system message, and some drop it without a word: the second chat is for those. */
export function chatsToFrame(system: string): { role: string; content: string }[][] {
  const apart = [
    { role: "system", content: system },
    { role: "user", content: MESSAGE },
  ];
  return [apart, [{ role: "user", content: `${system}\n\n${MESSAGE}` }]];
}

/** The frame of one of those chats, if it was rendered whole. */
export function frameOf(rendered: string, system: string): ChatFrame | undefined {
  const [before, ...rest] = rendered.split(MESSAGE);
  if (rest.length !== 1 || !before.includes(system)) return undefined;
  return { before, after: rest[0].replace(/<think>\s*$/, "<think>\n\n</think>\n\n") };
}

export function chatFrame({ source, bos, eos }: ChatTemplate, system: string): ChatFrame {
  let problem = "it leaves out the message";
  for (const messages of chatsToFrame(system)) {
    try {
      const template = new Template(source.replaceAll("strftime_now", "fixed_date"));
      const variables = {
        messages,
        bos_token: bos,
        eos_token: eos,
        add_generation_prompt: true,
        enable_thinking: false,
        fixed_date: fixedDate,
      };
      const frame = frameOf(template.render(variables), system);
      if (frame) return frame;
    } catch (error) {
      problem = (error as Error).message;
    }
  }
  throw new InputError(`The model's chat template cannot be used: ${problem}. Choose another model.`);
}

/** What may have to come first for a thinking model to answer at once, where its template does not see to that. */
export function thinkingSkips({ source }: ChatTemplate, { after }: ChatFrame): string[] {
  if (source.includes("</think>") && !after.includes("</think>")) return ["<think>\n\n</think>\n\n"];
  return source.includes("<|channel|>final") ? ["<|channel|>final<|message|>"] : [];
}
