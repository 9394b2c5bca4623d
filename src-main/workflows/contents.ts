import { listDatasets, type Dataset } from "../store/datasets.ts";
import { listJobs, type Job } from "../store/jobs.ts";
import { listLabellings, type LabellingEntry } from "../store/labellings.ts";
import { listQuestions, type QuestionEntry } from "../store/questions.ts";
import { listRuns, type Run } from "../store/runs.ts";
import { listStudies, type StudyEntry } from "../store/studies.ts";
import type { Workspace } from "../store/workspace.ts";

export interface Contents {
  jobs: Job[];
  datasets: Dataset[];
  questions: QuestionEntry[];
  labellings: LabellingEntry[];
  studies: StudyEntry[];
  runs: Run[];
}

/** Jobs come first, so that what a finished one made is listed too. */
export function contentsOf(workspace: Workspace): Contents {
  return {
    jobs: listJobs(workspace),
    datasets: listDatasets(workspace).reverse(),
    questions: listQuestions(workspace),
    labellings: listLabellings(workspace),
    studies: listStudies(workspace),
    runs: listRuns(workspace),
  };
}
