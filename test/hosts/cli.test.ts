import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { credence, credenceJson, start } from "../support/cli.ts";
import { newWorkspace, readJsonl, scratch, scratchFile } from "../support/scratch.ts";

const TABLE = "id,text,label\n007,first one,a\n008,second one,b\n";

test.each([
  [["frobnicate"], "unknown command"],
  [["build", "x.csv"], "--out"],
  [["build", "x.csv", "--out", "o", "--rows", "5,5"], "rows cannot be [5,5]: give three whole numbers"],
  [["build", "x.csv", "--out", "o", "--seed", "abc"], "must be a number"],
  [["build", "x.csv", "--out", "o", "--kv-budget", "0"], "kv-budget cannot be 0"],
  [["build", "missing.csv", "--out", "o"], "missing.csv does not exist"],
  [["build", scratchFile("one.csv", "text,label\na,x\nb,X"), "--out", "o"], 'only the label "X"'],
  [["build", scratchFile("a.csv", TABLE), "--out", "o", "--model", "nothing.gguf"], 'no model at "nothing.gguf"'],
  [["runs", "show", "9"], "no run 9"],
])("bad input exits 2, with nothing on stdout: %j", async (args, message) => {
  expect(await credence([...args, "--json", "--workspace", newWorkspace()])).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("build never writes over its source", async () => {
  const folder = scratch({ "train.jsonl": "mine" });
  expect((await credence(["build", folder, "--out", folder, "--workspace", newWorkspace()])).stderr).toContain(
    "would overwrite the input",
  );
  expect(readFileSync(join(folder, "train.jsonl"), "utf8")).toBe("mine");
});

test("a dataset is imported once, exported with all its columns, and removed", async () => {
  const [table, out, flags] = [
    scratchFile("tickets.csv", TABLE),
    join(scratch(), "out.jsonl"),
    ["--workspace", newWorkspace()],
  ];
  const dataset = await credenceJson(["datasets", "import", table, ...flags]);
  await credenceJson(["datasets", "import", table, ...flags]);
  expect(await credenceJson(["datasets", "list", ...flags])).toEqual({
    datasets: [{ ...dataset, name: "tickets", rows: 2 }],
  });
  await credenceJson(["datasets", "export", dataset.id, "--out", out, ...flags]);
  expect(readJsonl(out)[0]).toEqual({ id: "007", text: "first one", label: "a" });
  await credenceJson(["datasets", "remove", dataset.id, ...flags]);
  expect(await credenceJson(["datasets", "list", ...flags])).toEqual({ datasets: [] });
});

test("doctor names the backend, and reports a bad workspace instead of failing", async () => {
  const found = await credenceJson(["doctor", "--workspace", scratchFile("w.sqlite", "not a database".repeat(20))]);
  expect(found.backend.label).toMatch(/^(CPU|CUDA|Metal|Vulkan) \(/);
  expect(found.workspace).toMatchObject({
    healthy: false,
    summary: expect.stringContaining("not a Credence workspace"),
  });
});

test.runIf(process.platform === "linux")("with no display, open says so and serves the page", async () => {
  const { child, ended } = start(["open", "--workspace", newWorkspace()], { DISPLAY: "", WAYLAND_DISPLAY: "" });
  const [line] = await once(createInterface(child.stdout), "line");
  expect(await (await fetch(/http\S+/.exec(line)[0])).text()).toContain("<title>Credence</title>");
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ code: 0, stderr: expect.stringContaining("there is no display") });
});
