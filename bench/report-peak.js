// Loaded into each measured command, in plain JavaScript so that it adds no time.
import { existsSync, readFileSync } from "node:fs";
import process from "node:process";
import { isMainThread } from "node:worker_threads";

const STATUS = "/proc/self/status";

/** On Linux, maxRSS starts from the parent's. */
const peakKilobytes = () =>
  existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))[1] : process.resourceUsage().maxRSS;

if (isMainThread) process.on("exit", () => process.stderr.write(`peak ${peakKilobytes()}\n`));
