// Records resources/demo.sqlite.gz from the shipped sample, with SmolLM2-1.7B. It takes about six minutes on two cores.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { call } from "../src-main/api/index.ts";
import { packageRoot, sampleFolder } from "../src-main/common/paths.ts";
import { SILENT } from "../src-main/common/progress.ts";
import { tableWriter } from "../src-main/formats/tables/write.ts";
import type { Fields } from "../src-main/formats/tables/table.ts";
import { withWorkspace } from "../src-main/store/workspace.ts";
import { fillCheckRows, labelledTickets } from "./sample-tickets.ts";

const TEACHER = ["--model", "HuggingFaceTB/SmolLM2-1.7B-Instruct"];
const BILLS = ["bill_balance", "bill_due", "pay_bill", "transactions"];

const folder = mkdtempSync(join(tmpdir(), "credence-"));
const workspace = join(folder, "demo.sqlite");
const context = { ...SILENT, workspace, signal: new AbortController().signal };
cpSync(sampleFolder, folder, { recursive: true });

const credence = (...args: string[]) =>
  execFileSync(process.execPath, [join(packageRoot, "out", "main", "credence.js"), ...args, "--workspace", workspace], {
    cwd: folder,
    stdio: "inherit",
  });
const write = (name: string, rows: Fields[]) =>
  tableWriter(join(folder, name))({ columns: ["text", "label"], rows: () => rows.values() });

const tickets = await labelledTickets();
await write("bank.csv", tickets);
await write(
  "bills.csv",
  BILLS.flatMap((wanted) => tickets.filter(({ label }) => label === wanted).slice(0, 16)),
);
const options = BILLS.map((name) => ({ name, description: "" }));
await call("questions.save", { name: "Bills", instruction: "What does the customer want?", options }, context);

credence("label", "tickets.csv", "--out", "to-check.csv");
await fillCheckRows(join(folder, "to-check.csv"));
credence("label", "to-check.csv", "--out", "labelled.csv", "--author", "CLINC150");
credence("worth", "--train", "bank.csv", "--per-class", "8", ...TEACHER);
credence("score", "bills.csv", "--question", "Bills", "--orders", "cyclic", "--out", "scores/", ...TEACHER);
credence("build", "massive_en", "--rows", "5,55,50", "--out", "dataset", ...TEACHER);

const about = JSON.parse(readFileSync(join(folder, "about.json"), "utf8")) as Record<
  string,
  { licence: string; credit: string }
>;
for (const { id, name } of (await call("datasets.list", {}, context)).datasets) {
  const { licence, credit } = about[name] ?? about.clinc150;
  await call("datasets.credit", { id, licence, credit }, context);
}

// Only what the views need is shipped, and no path of this machine.
await withWorkspace(workspace, (opened) => {
  opened.exec("DELETE FROM jobs; DELETE FROM memos; DELETE FROM embeddings; DELETE FROM outputs");
  for (const [table, column] of [
    ["datasets", "origin"],
    ["runs", "provenance"],
    ["studies", "result"],
    ["labellings", "origin"],
    ["labels", "source"],
  ])
    // prettier-ignore
    opened.prepare(`UPDATE ${table} SET ${column} = replace(${column}, ?, 'demo')`).run(folder);
  opened.prepare("VACUUM INTO ?").run(join(folder, "shipped.sqlite"));
});
writeFileSync(
  join(packageRoot, "resources", "demo.sqlite.gz"),
  gzipSync(readFileSync(join(folder, "shipped.sqlite")), { level: 9 }),
);
rmSync(folder, { recursive: true });
