import { DEFAULTS } from "../../common/defaults.ts";
import { InputError, toFailure } from "../../common/errors.ts";
import type { Monitor } from "../../common/progress.ts";
import { counted, quote, quoteAll } from "../../../src-shared/wording.ts";
import {
  decisionResponse,
  InvalidRequest,
  type Decided,
  type DecisionRequest,
  type PosedQuestion,
} from "../../formats/decisions/protocol.ts";
import type { Encoder } from "../../scoring/encoder.ts";
import type { PromptStyle, Readout } from "../../scoring/scorer.ts";
import { findPolicy, listPolicies } from "../../store/policies.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";
import { checkReadable, chooseModel, styleOf } from "../scorers/choose-scorer.ts";
import type { ScorerOptions } from "../scorers/chosen.ts";
import type { JobContext } from "../job.ts";
import { policyNamed } from "../labelling/policies.ts";
import { offload } from "../threads/offload.ts";
import { batcher } from "./batcher.ts";
import { PolicyAnswers } from "./policy-answers.ts";
import { TeacherAnswers } from "./teacher-answers.ts";

export interface ServiceOptions extends ScorerOptions {
  /** With none, every saved policy answers. With some and no model, there is no teacher. */
  policy: string[];
  encoder?: string;
}

export interface Service {
  models: { name: string; description: string; release_date: string }[];
  decide: (request: DecisionRequest, signal: AbortSignal) => Promise<object>;
}

interface ServedTeacher {
  name: string;
  ask: (request: DecisionRequest, signal: AbortSignal) => Promise<Decided[]>;
}

const REQUESTS_IN_A_BATCH = 32;

async function loadPolicies(
  workspace: Workspace,
  { policy: named, encoder }: ServiceOptions,
  monitor: Monitor,
): Promise<PolicyAnswers[]> {
  const isNamed = named.length > 0;
  const policies = isNamed
    ? await Array.fromAsync(named, (name) => policyNamed(workspace, name))
    : listPolicies(workspace)
        .flatMap(({ name }) => findPolicy(workspace, name) ?? [])
        .sort((first, second) => second.savedAt.localeCompare(first.savedAt));
  const loaded = new Map<string, Encoder>();
  const answers = await Array.fromAsync(policies, (policy) =>
    PolicyAnswers.load(workspace, { policy, isNamed, encoder }, loaded, monitor).catch((error: unknown) => {
      if (isNamed || monitor.signal.aborted) throw error;
      monitor.note(`The policy ${quote(policy.name)} is not served. ${toFailure(error).message}`);
      return [];
    }),
  );
  return answers.flat();
}

/** Of several policies for one question, the first. Where they answer different questions, the request must say which. */
function policyFor(
  question: PosedQuestion,
  candidates: PolicyAnswers[],
  model: string | undefined,
): PolicyAnswers | undefined {
  const matching = candidates.filter((policy) => policy.matches(question, model));
  const askedFor = matching.filter((policy) => policy.isAskedFor(question));
  const best = askedFor.length > 0 ? askedFor : matching;
  if (new Set(best.flatMap(({ subject }) => subject ?? [])).size > 1)
    throw new InvalidRequest(
      ["questions", question.id],
      `The policies ${quoteAll(best.map(({ policy }) => policy.name))} have these classes, for different questions. Name one as the request's model.`,
    );
  return best.at(0);
}

function serviceOf(teacher: ServedTeacher | undefined, policies: PolicyAnswers[]): Service {
  const models = policies.map(({ policy: { name, classes, savedAt, question } }) => ({
    name,
    description: `A policy that chooses among ${quoteAll(classes)}.${question?.definition.instruction ? ` It answers: ${question.definition.instruction}` : ""}`,
    release_date: savedAt.slice(0, 10),
  }));
  if (teacher)
    models.unshift({
      name: teacher.name,
      description: "A language model, read for its probabilities.",
      release_date: new Date().toISOString().slice(0, 10),
    });
  return {
    models,
    decide: async (request, signal) => {
      const { model, questions, words } = request;
      const named = policies.filter(({ policy }) => policy.name === model);
      const candidates = model === teacher?.name && teacher ? [] : named.length > 0 ? named : policies;
      const matched = questions.map((question) => policyFor(question, candidates, model));
      const rest = questions.filter((_, index) => !matched[index]);
      if (rest.length > 0 && (!teacher || named.length > 0))
        throw new InvalidRequest(
          ["questions", rest[0].id],
          "A policy answers only its own question: a choice among exactly its classes, under its instruction if it has one. /v1/models gives both.",
        );
      const taught = rest.length > 0 ? teacher?.ask({ ...request, questions: rest }, signal) : undefined;
      const decided = await Promise.all(
        questions.map(
          async (question, index) =>
            matched[index]?.answer(question, words, signal) ??
            (await (taught as Promise<Decided[]>))[rest.indexOf(question)],
        ),
      );
      return decisionResponse(named.at(0)?.policy.name ?? models[0].name, request, decided);
    },
  };
}

/** Loads what answers `/v1/systemone`, for the length of `work`. Nothing that it is asked is stored. */
export function withService(
  options: ServiceOptions,
  context: JobContext,
  work: (service: Service) => Promise<void>,
): Promise<void> {
  return withWorkspace(context.workspace, async (workspace) => {
    const policies = await loadPolicies(workspace, options, context);
    if (policies.length > 0)
      context.note(
        `Serving the ${policies.length === 1 ? "policy" : "policies"} ${quoteAll(policies.map(({ policy }) => policy.name))}.`,
      );
    if (options.policy.length > 0 && options.model === undefined) return work(serviceOf(undefined, policies));

    const chosen = await chooseModel(
      workspace,
      { context: DEFAULTS.servedContext, ...options, isServing: true },
      context,
    );
    if (!("open" in chosen))
      throw new InputError(`${options.model} is a decision model already. Give its address to your clients.`);
    checkReadable(chosen, "letters", options.prefill);
    const { model: name, sha256 } = chosen.scorer;
    const saved = (await offload("savedQuestions", { workspace: context.workspace, sha256 }, context)).filter(
      ({ examples }) => !examples || !chosen.onlyChat,
    );
    if (saved.length > 0)
      context.note(`Stored runs give examples or a calibration for ${counted(saved.length, "question")}.`);
    await chosen.open(true, async (reader) => {
      const find = (readout: Readout) =>
        styleOf(workspace, chosen, reader, { readout, prefill: options.prefill }, context);
      const styles = { letters: await find("letters"), names: await find("names") };
      const usable = (readout: Readout): PromptStyle => (
        checkReadable(chosen, readout, options.prefill),
        styles[readout]
      );
      const answers = new TeacherAnswers(reader, name, usable, saved);
      const batches = () =>
        batcher<DecisionRequest, Decided[]>(REQUESTS_IN_A_BATCH, (tickets, signal) => answers.answer(tickets, signal));
      const local = batches();
      // An engine does its own batching.
      const ask: ServedTeacher["ask"] = (request, signal) => (reader.isRemote ? batches() : local).ask(request, signal);
      await work(serviceOf({ name, ask }, policies)).finally(local.idle);
    });
  });
}
