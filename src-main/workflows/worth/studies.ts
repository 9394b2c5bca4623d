import { writeFile } from "node:fs/promises";
import type { Study } from "../../analysis/worth/study.ts";
import { htmlReport, markdownReport, type Report, type ReportTable } from "../../formats/report.ts";
import { writeWhole } from "../../formats/whole-files.ts";
import { confusionTable, studyReport } from "../../formats/worth/report.ts";
import { getStudy } from "../../store/studies.ts";
import { withWorkspace, type Workspace } from "../../store/workspace.ts";

export interface ShownStudy extends Study {
  report: Report;
  /** For each model, and then the classifier. */
  confusionTables: ReportTable[];
}

export function showStudy(workspace: Workspace, id: number): ShownStudy {
  const study = getStudy(workspace, id);
  const confusionTables = [...study.models, study.fullClassifier].map((scorer) => confusionTable(study, scorer));
  return { ...study, report: studyReport(study), confusionTables };
}

export async function studyDocument(study: ShownStudy, format: "md" | "html"): Promise<string> {
  const report = { ...study.report, tables: [...study.report.tables, ...study.confusionTables] };
  if (format === "md") return markdownReport(report);
  return htmlReport(report, (await import("../../formats/worth/pictures.ts")).studyPictures(study));
}

export async function exportStudy({
  workspace,
  id,
  out,
}: {
  workspace: string;
  id: number;
  out: string;
}): Promise<{ out: string }> {
  const study = await withWorkspace(workspace, (opened) => showStudy(opened, id));
  const document = await studyDocument(study, /\.md$/i.test(out) ? "md" : "html");
  await writeWhole([[out, (draft) => writeFile(draft, document)]]);
  return { out };
}
