import { figure } from "../src-shared/wording.ts";
import { decisions } from "./inputs.ts";
import { against, command, medianRun, peer, type Finding } from "./measure.ts";

export async function calibration(): Promise<Finding[]> {
  const folder = await decisions(1_000_000);
  const ours = medianRun(() => command("calibrate", "calibrate", folder));
  const theirs = medianRun(() => peer("calibration.py", folder));
  const [{ eceCalibrated, temperature }] = ours.output.groups;
  const [first] = theirs.printed as { temperature: number; ece: number }[];
  return [
    [
      "`calibrate` on a million rows, with intervals, against pyarrow, scipy and numpy",
      `${against(ours.seconds, theirs.seconds)}, ${ours.megabytes} MB; a group's T and ECE ${figure(temperature)} and ${figure(eceCalibrated, 4)} against ${figure(first.temperature)} and ${figure(first.ece, 4)}`,
    ],
  ];
}
