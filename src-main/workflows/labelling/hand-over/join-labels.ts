import { withLabels } from "../../../analysis/question/edits.ts";
import { Options, type Question } from "../../../analysis/question/question.ts";
import { addLabels, eachLabel, labelRecords, type LabelRecord, type Subject } from "../../../store/labels.ts";
import { addVersion, getQuestion } from "../../../store/questions.ts";
import type { Workspace } from "../../../store/workspace.ts";

export interface Joined {
  /** Labels that this side lacked. */
  labels: number;
  /** Rows that the two sides had labelled differently. */
  disagreements: number;
  /** This side has given labels that the other has not seen. */
  hasOwn: boolean;
}

type Said = { label: number; record: LabelRecord };

function lastSaid(records: LabelRecord[], options: Options): Map<number, Said> {
  const said = new Map<number, Said>();
  eachLabel(records, (row, label, record) => said.set(row, { label: options.current(label), record }));
  return said;
}

/** The same on both sides: a sure label over none, and then the later one. */
const rankOf = ({ label, record: { at, uid } }: Said) => `${Number(label > 0)} ${at} ${uid}`;

/** Their records under our options. Past the `shared` first, an option is known by its name, and added if need be. */
export function translated(
  workspace: Workspace,
  ours: Question,
  theirs: Question,
  shared: number,
  records: LabelRecord[],
): LabelRecord[] {
  const other = new Options(theirs);
  const known = new Options(ours);
  const nameOf = (label: number) => {
    if (label <= shared || other.current(label) <= shared) return undefined;
    const { name, formerNames = [] } = other.get(label);
    return [name, ...formerNames].find((each) => known.find(each) !== undefined) ?? name;
  };
  const names = [...new Set(records.flatMap(({ options }) => options))].flatMap((label) => nameOf(label) ?? []);
  const own = new Options(
    addVersion(
      workspace,
      ours,
      withLabels(
        ours,
        names.map((name) => [name, 1]),
      ),
    ),
  );
  const idOf = (label: number) => (label <= shared ? label : (own.find(nameOf(label) ?? "") ?? other.current(label)));
  return records.map((record) => ({ ...record, options: record.options.map(idOf) }));
}

/** Appends the labels that this side lacks. Where both have changed a row, both come to the same label, and list it. */
export function joinLabels(workspace: Workspace, subject: Subject, theirs: LabelRecord[]): Joined {
  const ours = labelRecords(workspace, subject);
  // What the table's own column held is the same on both sides.
  const lackedBy = (other: LabelRecord[], records: LabelRecord[]) => {
    const known = new Set(other.map(({ uid }) => uid));
    return records.filter(({ uid, rows }) => rows !== null && !known.has(uid));
  };
  const [news, own] = [lackedBy(ours, theirs), lackedBy(theirs, ours)];
  for (const record of news) addLabels(workspace, subject, record);

  const options = new Options(getQuestion(workspace, subject.questionId));
  const [here, there] = [lastSaid(own, options), lastSaid(news, options)];
  let disagreements = 0;
  for (const [row, other] of there) {
    const mine = here.get(row);
    if (!mine || mine.label === other.label) continue;
    const isDispute = mine.label > 0 && other.label > 0;
    const [loser, winner] = rankOf(mine) > rankOf(other) ? [other, mine] : [mine, other];
    // Said again, so that the other side ends on the same label when these records reach it.
    const again = isDispute ? [loser, winner] : [winner];
    for (const {
      label,
      record: { author, source, chosen, at },
    } of again)
      addLabels(workspace, subject, { author, source, chosen, at, isCorrection: false, rows: [row], options: [label] });
    disagreements += Number(isDispute);
  }
  return { labels: there.size, disagreements, hasOwn: own.length > 0 };
}
