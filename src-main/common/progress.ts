import { byteSize, duration, grouped } from "../../src-shared/wording.ts";

export interface Progress {
  stage: string;
  done: number;
  /** Null while the end is not known. */
  total: number | null;
  unit: "rows" | "bytes";
  /** The share of the effort that is done, where rows differ in cost. */
  share?: number;
}

export interface TimedProgress extends Progress {
  /** Units a second. */
  rate: number | null;
  secondsLeft: number | null;
}

export interface Reporter {
  /** Throws once the work has been cancelled. */
  progress: (progress: Progress) => void;
  note: (message: string) => void;
}

export const SILENT: Reporter = { progress: () => undefined, note: () => undefined };

export interface Monitor extends Reporter {
  signal: AbortSignal;
}

const RECENT_MILLISECONDS = 120_000;

/** Adds rate and time left from the stage's last two minutes, so that resumed or cached work soon stops counting. */
export function progressTimer(now: () => number = Date.now): (progress: Progress) => TimedProgress {
  let marks: (Progress & { at: number })[] = [];
  const shareOf = ({ share, done, total }: Progress) => share ?? (total ? done / total : NaN);
  return (progress) => {
    if (marks.at(0)?.stage !== progress.stage) marks = [];
    if (now() - (marks.at(-1)?.at ?? -Infinity) > 1000) marks.push({ ...progress, at: now() });
    while (marks.length > 2 && now() - marks[1].at > RECENT_MILLISECONDS) marks.shift();
    const [first] = marks;
    const seconds = (now() - first.at) / 1000;
    const gained = shareOf(progress) - shareOf(first);
    return {
      ...progress,
      rate: seconds > 0 && progress.done > first.done ? (progress.done - first.done) / seconds : null,
      secondsLeft: seconds > 0 && gained > 0 ? (seconds * (1 - shareOf(progress))) / gained : null,
    };
  };
}

export function describeProgress({ stage, done, total, unit, rate, secondsLeft }: TimedProgress): string {
  const amount = (value: number) =>
    unit === "bytes" ? byteSize(value) : value < 10 ? String(Number(value.toFixed(2))) : grouped(value);
  const units = unit === "rows" ? " rows" : "";
  const parts = [
    total === null ? done > 0 && amount(done) + units : `${amount(done)} of ${amount(total)}${units}`,
    rate !== null && `${amount(rate)}${units}/s`,
    secondsLeft && `${duration(secondsLeft)} left`,
  ].filter(Boolean);
  return parts.length > 0 ? `${stage}: ${parts.join(", ")}` : stage;
}
