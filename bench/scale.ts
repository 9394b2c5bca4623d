import { dirname, join } from "node:path";
import { withPage } from "../scripts/open-page.ts";
import type { HandlerName } from "../src-main/api/index.ts";
import { grouped } from "../src-shared/wording.ts";
import { decisions, orderScores, publicRows, shortTexts, tableOf } from "./inputs.ts";
import { teacherFile } from "./llama.ts";
import {
  callAt,
  command,
  inSeconds,
  listening,
  newWorkspace,
  scratch,
  SMALL_TEACHER,
  timed,
  times,
  type Finding,
} from "./measure.ts";

interface Job {
  call: HandlerName;
  /** The command's words, before its flags. */
  words: string[];
  /** The handler's input: first what the words hold, then the flags. */
  given: object;
  flags?: Record<string, string | number[]>;
  /** The window's page for the result, and a folder of scores that must be imported for it. */
  page: string;
  imports?: string;
}

interface Feature {
  sizes: [small: number, usual: number, tenfold: number];
  jobOf: (rows: number) => Promise<Job>;
}

async function orderJob(call: "gmm" | "abstain", rows: number): Promise<Job> {
  const flags = {
    estimationDataPath: await orderScores(rows, "train"),
    applicationDataPath: await orderScores(rows, "test"),
  };
  const isGmm = call === "gmm";
  const page = `runs/1?${encodeURIComponent(JSON.stringify({ tab: isGmm ? "Methods" : "Abstention" }))}`;
  return {
    call,
    words: isGmm ? [call, "mcq"] : [call],
    given: isGmm ? { scenario: "mcq" } : {},
    flags,
    page,
    imports: dirname(flags.applicationDataPath),
  };
}

async function ofFourLabels(count: number): Promise<string> {
  const all = await publicRows("massive_en", "scale");
  const labels = ["calendar_set", "play_music", "weather_query", "email_query"];
  return tableOf(
    all
      .filter(({ label }) => labels.includes(label as string))
      .slice(0, count)
      .map(({ text, label }) => ({ text, label })),
  );
}

const bySmallTeacher = () => ({ model: teacherFile(SMALL_TEACHER), prefill: "none", out: `${scratch()}/` });

const FEATURES: Record<string, Feature> = {
  "datasets import": {
    sizes: [100, 30_000, 300_000],
    jobOf: (rows) =>
      shortTexts(rows, rows).then((source) => ({
        call: "datasets.import",
        words: ["datasets", "import", source],
        given: { source },
        page: "datasets/1",
      })),
  },
  calibrate: {
    sizes: [200, 10_000, 100_000],
    jobOf: (rows) =>
      decisions(rows).then((folder) => ({
        call: "calibrate",
        words: ["calibrate", folder],
        given: { folder },
        page: "runs/1",
        imports: folder,
      })),
  },
  gmm: { sizes: [100, 3000, 30_000], jobOf: (rows) => orderJob("gmm", rows) },
  abstain: { sizes: [100, 3000, 30_000], jobOf: (rows) => orderJob("abstain", rows) },
  worth: {
    sizes: [60, 250, 2500],
    jobOf: async (rows) => ({
      call: "worth",
      words: ["worth"],
      given: {},
      flags: { train: await ofFourLabels(rows) },
      page: "studies/1",
    }),
  },
  label: {
    sizes: [200, 600, 6000],
    jobOf: (rows) =>
      shortTexts(rows, 100).then((file) => ({
        call: "label",
        words: ["label", file],
        given: { file },
        flags: { out: join(scratch(), "o.csv") },
        page: "labellings/1",
      })),
  },
  "score, 135M": {
    sizes: [8, 16, 160],
    jobOf: (rows) =>
      ofFourLabels(rows).then((file) => ({
        call: "score",
        words: ["score", file],
        given: { file },
        flags: { ...bySmallTeacher(), orders: "1" },
        page: "runs/1",
      })),
  },
  "build, 135M": {
    sizes: [4, 16, 160],
    jobOf: (rows) =>
      ofFourLabels(400).then((file) => ({
        call: "build",
        words: ["build", file],
        given: { sources: [file] },
        flags: { ...bySmallTeacher(), rows: [0, rows / 2, rows / 2] },
        page: "runs/1",
      })),
  },
};

/** The whole command; the same job through the workbench's server; and its result's view in Chromium, from a cold page. */
async function measure({
  call,
  words,
  given,
  flags = {},
  page,
  imports,
}: Job): Promise<{ seconds: number; cell: string }> {
  const spelled = Object.entries(flags).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
    String(value),
  ]);
  const whole = command(call, ...words, ...spelled);
  const workspace = newWorkspace();
  const { url, stop } = await listening("open", "--browser", ...workspace);
  const served = await timed(() =>
    callAt(url, call, { ...given, ...flags, out: flags.out?.toString().replace("o.csv", "p.csv") } as never),
  );
  if (imports) await callAt(url, "runs.import", { folder: imports });
  const megabytes = await stop();
  const shown = await withPage(workspace[1], async (window) => {
    await window.getByRole("navigation").first().waitFor();
    return timed(async () => {
      await window.evaluate((hash) => (location.hash = hash), `#/${page}`);
      await window.locator("main .finding, main .n-data-table-td").first().waitFor();
    });
  });
  return {
    seconds: whole.seconds,
    cell: `${inSeconds(whole.seconds)} in ${whole.megabytes} MB, ${inSeconds(served.seconds)} in ${megabytes} MB, ${inSeconds(shown.seconds)}`,
  };
}

export async function scale(): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [name, { sizes, jobOf }] of Object.entries(FEATURES)) {
    const measured = await Array.fromAsync(sizes, async (rows) => measure(await jobOf(rows)));
    const growth = times(measured[2].seconds / measured[1].seconds);
    findings.push([
      `\`${name}\`, ${sizes.map(grouped).join(" / ")} rows`,
      `${measured.map(({ cell }) => cell).join(" / ")}; tenfold takes **${growth}**`,
    ]);
  }
  return findings;
}
