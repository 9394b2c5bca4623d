import { dirname } from "node:path";
import { datasetFolder } from "../common/paths.ts";
import { listDatasets, type Dataset } from "../store/datasets.ts";
import { listJobs, type Job } from "../store/jobs.ts";
import { listLabellings, type LabellingEntry } from "../store/labellings.ts";
import { listQuestions, type SavedQuestion } from "../store/questions.ts";
import { listRuns, type Run } from "../store/runs.ts";
import { listStudies, type StudyEntry } from "../store/studies.ts";
import type { Workspace } from "../store/workspace.ts";

export interface Contents {
  jobs: Job[];
  datasets: Dataset[];
  questions: SavedQuestion[];
  labellings: LabellingEntry[];
  studies: StudyEntry[];
  runs: Run[];
}

/** Jobs come first, so that what a finished one made is listed too. The copies that builds make of a dataset are left out. */
export function contentsOf(workspace: Workspace): Contents {
  return {
    jobs: listJobs(workspace),
    datasets: listDatasets(workspace)
      .filter(({ origin }) => !origin.startsWith(dirname(datasetFolder(workspace.name, 0))))
      .reverse(),
    questions: listQuestions(workspace),
    labellings: listLabellings(workspace),
    studies: listStudies(workspace),
    runs: listRuns(workspace),
  };
}
