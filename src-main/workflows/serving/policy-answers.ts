import { predictLogits } from "../../analysis/classifier/predictor.ts";
import { isScale, labelKey } from "../../analysis/labels.ts";
import { DOUBTFUL } from "../../analysis/policy/cascade.ts";
import type { Policy } from "../../analysis/policy/policy.ts";
import type { Monitor } from "../../common/progress.ts";
import type { Decided, PosedQuestion } from "../../formats/decisions/protocol.ts";
import { Matrix } from "../../numerics/matrix.ts";
import { softmax } from "../../numerics/softmax.ts";
import { Encoder, MAX_TEXT_LENGTH } from "../../scoring/encoder.ts";
import type { Workspace } from "../../store/workspace.ts";
import { chooseEncoder } from "../scorers/choose-encoder.ts";
import { asWritten } from "../signals/readings.ts";
import { checkEncoder } from "../labelling/policies.ts";
import { batcher } from "./batcher.ts";

const BATCH = 64;

/** A saved policy, answering choices among its classes. Texts are embedded and forgotten. */
export class PolicyAnswers {
  readonly policy: Policy;
  readonly #isNamed: boolean;
  readonly #classes: Map<string, number>;
  readonly #batcher;

  private constructor(policy: Policy, isNamed: boolean, encoder: Encoder) {
    this.policy = policy;
    this.#isNamed = isNamed;
    this.#classes = new Map(policy.classes.map((name, label) => [labelKey(name), label]));
    this.#batcher = batcher<string, number[]>(BATCH, async (tickets) => {
      const embedded = await encoder.embed(tickets.map(({ input }) => input));
      const vectors = Matrix.float32(tickets.length, embedded[0].length);
      embedded.forEach((vector, row) => vectors.row(row).set(vector));
      const logits = await predictLogits(policy.predictor, vectors);
      tickets.forEach(({ resolve }, row) => resolve(softmax(Array.from(logits.row(row)))));
    });
  }

  /** Policies of one encoder share it, through `loaded`. */
  static async load(
    workspace: Workspace,
    { policy, isNamed, encoder }: { policy: Policy; isNamed: boolean; encoder: string | undefined },
    loaded: Map<string, Encoder>,
    monitor: Monitor,
  ): Promise<PolicyAnswers> {
    if (!loaded.has(policy.encoder.key)) {
      const { key, local, settings } = await chooseEncoder(workspace, encoder ?? policy.encoder.name, monitor);
      checkEncoder(policy, { key });
      loaded.set(key, await Encoder.load(local, settings));
    }
    return new PolicyAnswers(policy, isNamed, loaded.get(policy.encoder.key) as Encoder);
  }

  /**
   * Whether a request asks this policy's question. One that has an instruction is known by that, or by its name. One
   * with none is only its classes, so options that could belong to any question need the policy to be named.
   */
  matches({ id, type, instruction, options }: PosedQuestion, model: string | undefined): boolean {
    const keys = new Set(options.map(labelKey));
    const hasItsClasses =
      keys.size === options.length && keys.size === this.#classes.size && keys.isSubsetOf(this.#classes);
    if (type !== "choice" || !hasItsClasses) return false;
    const { name, question } = this.policy;
    if (model === name || id === question?.name) return true;
    const own = question?.definition.instruction;
    if (own && instruction) return labelKey(own) === labelKey(instruction);
    return this.#isNamed || !isScale(options);
  }

  /** What sets its question apart from others with the same classes, if anything does. */
  get subject(): string | undefined {
    const { question, classes } = this.policy;
    const instruction = question?.definition.instruction;
    return instruction ? labelKey(instruction) : isScale(classes) ? question?.uid : undefined;
  }

  /** It is known by more than its classes. */
  isAskedFor({ id, instruction }: PosedQuestion): boolean {
    const { question } = this.policy;
    return id === question?.name || Boolean(instruction && question?.definition.instruction);
  }

  async answer({ options }: PosedQuestion, text: string, signal: AbortSignal): Promise<Decided> {
    const { name, predictor, certificate } = this.policy;
    const byClass = await this.#batcher.ask(text, signal);
    // Below DOUBTFUL, the certified answers were a teacher's too.
    const threshold = certificate && Math.max(certificate.threshold, certificate.usedTeacher ? DOUBTFUL : 0);
    return {
      probabilities: options.map((option) => byClass[this.#classes.get(labelKey(option)) as number]),
      source: `policy:${name}`,
      calibrated: predictor.calibrated,
      truncated: text.length > MAX_TEXT_LENGTH,
      tokens: 0,
      threshold,
      accepted: threshold !== null && text.trim() !== "" && asWritten(Math.max(...byClass)) >= threshold,
    };
  }
}
