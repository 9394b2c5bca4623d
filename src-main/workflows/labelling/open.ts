import { declaredDraw, drawAmong, type Draw } from "../../analysis/policy/draw.ts";
import type { Guesses, Look } from "../../analysis/policy/labelling.ts";
import { differenceFrom, profileOf, type Readings } from "../../analysis/policy/profile.ts";
import { Roles } from "../../analysis/policy/roles.ts";
import type { Reporter } from "../../common/progress.ts";
import { differenceText } from "../../formats/labelling/report.ts";
import { getLabelling, readDraw, readLooks, readSheet, type Labelling } from "../../store/labellings.ts";
import { getPolicy } from "../../store/policies.ts";
import { atOneMoment, type Workspace } from "../../store/workspace.ts";
import type { ChosenEncoder } from "../scorers/embed.ts";
import { classify, type GuessRequest } from "./guess.ts";

/** A labelling as it stands, with its draw. */
export interface Opened extends GuessRequest {
  labelling: Labelling;
  looks: Look[];
  draw: Draw;
}

/** With fewer, no promise could come of them, and they are worth more as training rows. */
const MIN_DECLARED_LABELS = 60;

export function readingsOf({ picks, confidence, familiarity }: Guesses, texts: number[]): Readings {
  const at = (values: number[]) => texts.map((text) => values[text]);
  return { picks: at(picks), confidence: at(confidence), familiarity: at(familiarity) };
}

/** Why the given labels cannot stand as a random sample, if the file says so. It can never say that they are one. */
async function objectionTo(draw: Draw, request: GuessRequest): Promise<string | undefined> {
  const { answers, rows } = request.sheet;
  if (answers.size > 0 || rows.some(({ mark }) => mark !== null))
    return "some may have been picked, or given with guesses in view. Declare it of your own file";
  const { training } = new Roles(request.sheet, draw);
  if (training.length + draw.checks.length < MIN_DECLARED_LABELS)
    return `there are fewer than ${MIN_DECLARED_LABELS} of them`;
  if (!request.settings.options && new Set(training.flatMap((text) => request.sheet.labelsOf(text))).size < 2)
    return "nearly all have one label";
  const { guesses } = await classify(request, training);
  const unlabelled = draw.order
    .slice(draw.checks.length)
    .filter((text) => request.sheet.rowsOf[text].some((row) => request.sheet.rows[row].label === null));
  if (unlabelled.length === 0) return "no row is left to label";
  const difference = differenceFrom(
    profileOf(readingsOf(guesses, unlabelled), guesses.classes.length),
    readingsOf(guesses, draw.checks),
  );
  return (
    difference &&
    `the file contradicts it: ${differenceText(difference, guesses.classes, ["the unlabelled rows", "the labelled ones"])}`
  );
}

async function newDraw(request: GuessRequest): Promise<Draw> {
  const { sheet, settings } = request;
  const declared = settings.labelsAreRandom ? declaredDraw(sheet, settings.seed) : undefined;
  const objection = declared && (await objectionTo(declared, request));
  if (declared && !objection) return declared;
  return { ...drawAmong(sheet, (text) => sheet.isLabelled(text), settings.seed), objection };
}

export async function openLabelling(
  workspace: Workspace,
  id: number,
  encoder: ChosenEncoder,
  reporter: Reporter,
): Promise<Opened> {
  const { labelling, sheet, looks, stored } = atOneMoment(workspace, () => ({
    labelling: getLabelling(workspace, id),
    sheet: readSheet(workspace, id),
    looks: readLooks(workspace, id),
    stored: readDraw(workspace, id),
  }));
  const { settings } = labelling;
  const request = {
    workspace,
    encoder,
    sheet,
    settings,
    reporter,
    policy: settings.policy === undefined ? undefined : getPolicy(workspace, settings.policy),
  };
  return { ...request, labelling, looks, draw: stored ?? (await newDraw(request)) };
}
