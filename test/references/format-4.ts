// Writes test/fixtures/format-4/ with the released program, and records what that program made of it.
// Give it a built checkout of commit 7e3c5a7, and a GGUF file of SmolLM2-135M-Instruct.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { checked, readCsv, tickets, truthOf, writeCsv } from "../support/tickets.ts";

const [released, model] = process.argv.slice(2).map((path) => resolve(path));
const { call } = await import(join(released, "src-main", "api", "index.ts"));
const folder = mkdtempSync(join(tmpdir(), "credence-"));
const at = (name) => join(folder, name);
copyFileSync(model, at("smol.gguf"));
const context = { workspace: at("w.sqlite"), signal: new AbortController().signal, progress() {}, note() {} };
const ask = (name, input) => call(name, input, context);
const credence = (...args) =>
  JSON.parse(
    execFileSync(
      process.execPath,
      [join(released, "out", "main", "credence.js"), ...args, "--workspace", "w.sqlite", "--json"],
      { cwd: folder },
    ),
  );
const labelled = (rows, count) => rows.map((row, place) => ({ ...row, label: place < count ? truthOf(row) : "" }));

// Labelling 1 is half way: its file is out, and the window has taken a few labels and one "?".
writeCsv(at("tickets.csv"), labelled([...tickets.slice(0, 500), { ...tickets[300], id: "copy" }], 140));
credence("label", "tickets.csv", "--target", "0.85", "--out", "to-check.csv");
for (const unsure of [false, false, false, true]) {
  const { text, words, purpose } = (await ask("review.next", { id: 1, mode: "check" })).row;
  await ask("review.answer", { id: 1, mode: "check", text, purpose, label: unsure ? "?" : truthOf({ text: words }) });
}
await ask("labellings.advance", { id: 1 });

// Labelling 2 is certified, and saved as a policy that labelling 3 uses.
writeCsv(at("january.csv"), labelled(tickets.slice(500, 1100), 140));
credence("label", "january.csv", "--target", "0.85", "--out", "first.csv");
writeCsv(at("first.csv"), checked(readCsv(at("first.csv"))));
credence("label", "first.csv", "--out", "labelled.csv", "--save-policy", "bank");
credence("policies", "export", "bank", "--out", "bank.policy.json");
writeCsv(at("february.csv"), labelled(tickets.slice(1100, 1200), 0));
credence("label", "february.csv", "--policy", "bank", "--check", "10", "--out", "by-policy.csv");

const BILLS = ["bill_balance", "bill_due", "pay_bill"];
writeCsv(
  at("bills.csv"),
  BILLS.flatMap((wanted) =>
    labelled(tickets, Infinity)
      .filter(({ label }) => label === wanted)
      .slice(0, 12),
  ),
);
const options = BILLS.map((name) => ({ name, description: name === "pay_bill" ? "wants to pay" : "" }));
await ask("questions.save", { name: "Bills", instruction: "What does the customer want?", options });
credence("score", "bills.csv", "--question", "Bills", "--orders", "cyclic", "--out", "s/", "--model", "smol.gguf");
credence("build", "bills.csv", "--rows", "4,16,16", "--out", "built", "--model", "smol.gguf");
credence("worth", "--train", "bills.csv", "--labels-per-class", "1,2", "--model", "smol.gguf");
const { id } = credence("datasets", "import", "bills.csv");
for (const edit of [
  { kind: "label", position: 0, label: "pay_bill" },
  { kind: "rename", from: "bill_due", to: "due date" },
  { kind: "split", shares: [50, 25, 25], seed: 0 },
])
  await ask("datasets.edit", { id, edit });
credence("datasets", "export", String(id), "--out", "edited.csv");

const expected = {
  labellings: [1, 2, 3].map((id) => credence("labellings", "show", String(id))),
  datasets: credence("datasets", "list").datasets,
  runs: credence("runs", "list").runs,
  study: credence("studies", "show", "1"),
  calibration: credence("runs", "calibrate", "2"),
  comparison: credence("runs", "compare", "3", "4"),
  scores: readFileSync(at("s/201.jsonl"), "utf8"),
  built: readFileSync(at("built/test.jsonl"), "utf8"),
};

const out = join(import.meta.dirname, "..", "fixtures", "format-4");
mkdirSync(out, { recursive: true });
const database = new Sqlite(at("w.sqlite"));
database.exec("DELETE FROM embeddings");
for (const [table, column] of Object.entries({
  datasets: "origin",
  runs: "provenance",
  studies: "result",
  labellings: "origin",
  jobs: "params",
}))
  database.prepare(`UPDATE ${table} SET ${column} = replace(${column}, ?, '/data')`).run(folder);
database.exec("UPDATE jobs SET lease_host = 'host', status = json_set(status, '$.notes', json('[]'))");
database.prepare("VACUUM INTO ?").run(at("small.sqlite"));
writeFileSync(join(out, "workspace.sqlite.gz"), gzipSync(readFileSync(at("small.sqlite")), { level: 9 }));
writeFileSync(join(out, "expected.json"), JSON.stringify(expected).replaceAll(folder, "/data"));
for (const name of ["tickets.csv", "to-check.csv", "labelled.csv", "by-policy.csv", "edited.csv", "bank.policy.json"])
  copyFileSync(at(name), join(out, name));
