import { request } from "undici";
import { readableLabel } from "../src-main/analysis/labels.ts";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { range } from "../src-main/numerics/vectors.ts";
import { KEY } from "./measure.ts";

export async function postJson(url: string, body: object): Promise<unknown> {
  const headers = { Authorization: `Bearer ${KEY}`, "Content-Type": "application/json" };
  const response = await request(url, { method: "POST", headers, body: JSON.stringify(body) });
  if (response.statusCode !== 200) throw new Error(await response.body.text());
  return response.body.json();
}

/** Each client takes the next item as soon as it is free. */
export async function withClients<Item, Result>(
  clients: number,
  items: Item[],
  ask: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const [waiting, results] = [items.entries(), [] as Result[]];
  await Promise.all(
    range(clients).map(async () => {
      for (const [index, item] of waiting) results[index] = await ask(item);
    }),
  );
  return results;
}

export const criteriaOf = (options: string[]): Record<string, null> =>
  Object.fromEntries(options.map((option) => [readableLabel(option), null]));

/** The index of the option that a decision server chooses. */
export async function chooseAt(url: string, state: string, options: string[]): Promise<number> {
  const question = { type: "choice", instructions: DEFAULTS.instruction, criteria: criteriaOf(options) };
  const { answers } = (await postJson(`${url}/v1/systemone`, { state, questions: { question } })) as {
    answers: { question: { choice: string } };
  };
  return options.map(readableLabel).indexOf(answers.question.choice);
}
