import { decisions, orderScores, tableOf } from "./inputs.ts";
import { BIN, medianRun, newWorkspace, run, type Finding } from "./measure.ts";

const REPEATS = 9;

export async function startUp(): Promise<Finding[]> {
  const [workspace, prefix] = [newWorkspace(), await orderScores(10, "test")];
  const scores = ["--estimation-data-path", await orderScores(10, "train"), "--application-data-path", prefix];
  const commands = [
    ["--help"],
    ["runs", "list"],
    ["models", "list"],
    ["datasets", "import", await tableOf([{ text: "hello there", label: "a" }], "tiny.csv")],
    ["calibrate", await decisions(20)],
    ["gmm", "mcq", ...scores],
    ["abstain", ...scores],
  ];
  const secondsOf = (...args: string[]) => medianRun(() => run(process.execPath, args), REPEATS).seconds;
  const node = secondsOf("-e", "");
  const beyond = commands.map((args) => {
    const name = args.filter((arg) => /^(--help|[a-z]+)$/.test(arg)).join(" ");
    return `\`${name}\` ${Math.round(1000 * (secondsOf(BIN, ...args, ...workspace) - node))}`;
  });
  return [[`milliseconds beyond Node's own ${Math.round(1000 * node)}, on tiny files`, beyond.join(", ")]];
}
