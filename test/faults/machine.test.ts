import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, truncateSync, writeSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { range } from "../../src-main/numerics/vectors.ts";
import { BIN, credence, credenceJson, start } from "../support/cli.ts";
import { filesOf, listen, mockHub } from "../support/mock-hub.ts";
import { jsonl, newWorkspace, scratch, scratchFile } from "../support/scratch.ts";
import { writeTinyModel } from "../support/tiny-models.ts";

const tableOf = (rows, name = "rows") =>
  scratchFile(`${name}.jsonl`, jsonl(range(rows).map((id) => ({ text: `${name} ${id}`, label: `l${id % 3}` }))));
const [SMALL, LARGE] = [tableOf(10, "small"), tableOf(40_000, "large")];

/** Runs shell lines in a mount namespace of their own, in a real disk of 1 MB, and gives each one's code and output. */
function onSmallDisk(...lines) {
  const [disk, logs] = [scratch(), scratch()];
  const script = [
    `credence() { "${process.execPath}" "${BIN}" "$@"; }`,
    `mount -t tmpfs -o size=1m small "${disk}" && cd "${disk}" || exit 1`,
    ...lines.map((line, at) => `{ ${line}; } > "${logs}/${at}" 2>&1; echo "exit $?" >> "${logs}/${at}"`),
  ];
  const { status } = spawnSync("unshare", ["--map-root-user", "--mount", "sh", "-c", script.join("\n")]);
  return status === 0 ? lines.map((_, at) => readFileSync(join(logs, String(at)), "utf8")) : undefined;
}

const remount = (options) => `mount -o remount,${options} small "$PWD"`;

describe.runIf(onSmallDisk())("on a disk of its own", () => {
  test("a full disk stops an import with the remedy, keeps what was there, and lets it finish later", () => {
    const [, , full, , again, listed] = onSmallDisk(
      remount("size=2m"),
      `credence datasets import "${SMALL}" --workspace w.sqlite`,
      `credence datasets import "${LARGE}" --workspace w.sqlite`,
      remount("size=50m"),
      `credence datasets import "${LARGE}" --workspace w.sqlite`,
      "credence datasets list --workspace w.sqlite",
    );
    expect(full).toMatch(/w\.sqlite is full.*Free some space.*exit 1/s);
    expect(again + listed).toMatch(/has 40,000 rows.*small +10 .*large +40000/s);
  });

  test.each(["csv", "parquet", "xlsx"])("a %s output that does not fit leaves no part of itself", async (format) => {
    const workspace = newWorkspace();
    await credenceJson(["datasets", "import", LARGE, "--workspace", workspace]);
    const [, failed, left] = onSmallDisk(
      "head -c 1000000 /dev/zero > filler",
      `credence datasets export 1 --out o.${format} --workspace "${workspace}"`,
      "ls -A",
    );
    expect([failed, left]).toEqual([
      expect.stringMatching(/o\.\w+ cannot be written: the disk is full.*exit 1/s),
      "filler\nexit 0\n",
    ]);
  });

  test("a read-only folder is named, as a workspace and as an output", async () => {
    const workspace = newWorkspace();
    await credenceJson(["datasets", "import", SMALL, "--workspace", workspace]);
    const [, , old, fresh, output] = onSmallDisk(
      `cp "${workspace}" w.sqlite`,
      remount("ro"),
      `credence datasets import "${LARGE}" --workspace w.sqlite`,
      "credence datasets list --workspace new.sqlite",
      `credence datasets export 1 --out o.csv --workspace "${workspace}"`,
    );
    expect(old).toMatch(/w\.sqlite cannot be opened for writing.*exit 2/s);
    expect(fresh + output).toMatch(
      /new\.sqlite is on a read-only disk.*exit 2.*o\.csv is on a read-only disk.*exit 2/s,
    );
  });
});

test("four processes write one workspace at once, two of them the same file", async () => {
  const workspace = newWorkspace();
  const files = [LARGE, LARGE, tableOf(30_000, "other"), SMALL];
  await Promise.all(files.map((file) => credenceJson(["datasets", "import", file, "--workspace", workspace])));
  const { datasets } = await credenceJson(["datasets", "list", "--workspace", workspace]);
  const exported = await Array.fromAsync(datasets, async ({ id }) => {
    const out = join(scratch(), "o.jsonl");
    await credenceJson(["datasets", "export", id, "--out", out, "--workspace", workspace]);
    return readFileSync(out, "utf8");
  });
  expect(
    exported.sort().join("") ===
      files
        .slice(1)
        .map((file) => readFileSync(file, "utf8"))
        .join(""),
  ).toBe(true);
});

test.each([
  ["cut short", (path) => truncateSync(path, 200_000)],
  [
    "overwritten in the middle",
    (path) => {
      const file = openSync(path, "r+");
      writeSync(file, Buffer.alloc(400_000, 7), 0, undefined, 300_000);
      closeSync(file);
    },
  ],
])("a workspace that is %s is called damaged, and left as it is", async (_, damage) => {
  const workspace = newWorkspace();
  await credenceJson(["datasets", "import", LARGE, "--workspace", workspace]);
  damage(workspace);
  const before = readFileSync(workspace);
  const ended = await credence(["datasets", "export", 1, "--out", join(scratch(), "o.csv"), "--workspace", workspace]);
  expect([ended.code, ended.stderr, readFileSync(workspace).equals(before)]).toEqual([
    2,
    expect.stringContaining("is damaged. Restore a copy"),
    true,
  ]);
});

// Windows would fill the file with zeros.
test.skipIf(process.platform === "win32")("a model too big for memory is refused before it is read", async () => {
  const model = scratchFile("huge-Q4_0.gguf", "GGUF");
  truncateSync(model, 8e12);
  expect(
    await credence(["score", SMALL, "--model", model, "--out", `${scratch()}/`, "--workspace", newWorkspace()]),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/needs about 8000\.\d GB of memory.*smaller model/),
  });
});

test("with no network a cached model scores, and another says what is wrong", async () => {
  const CREDENCE_HOME = scratch();
  const hub = await mockHub(filesOf(writeTinyModel(scratch(), "llama")));
  await credenceJson(["models", "pull", "me/model"], { CREDENCE_HOME, HF_ENDPOINT: hub.url });
  let asked = 0;
  const offline = { CREDENCE_HOME, HF_ENDPOINT: await listen((_, response) => ++asked && response.destroy()) };
  const score = (model) =>
    credence(
      ["score", SMALL, "--model", model, "--orders", 1, "--readout", "names", "--out", `${scratch()}/`],
      offline,
    );
  expect([(await score("me/model")).code, asked]).toEqual([0, 0]);
  expect((await score("me/other")).stderr).toMatch(/Cannot reach.*Check the network/);
});

test("a closed pipe ends nothing but the printing", async () => {
  const workspace = newWorkspace();
  const { child, ended } = start(["datasets", "import", LARGE, "--workspace", workspace]);
  child.stdout.destroy();
  child.stderr.destroy();
  expect((await ended).code).toBe(0);
  expect((await credenceJson(["datasets", "list", "--workspace", workspace])).datasets).toMatchObject([
    { rows: 40_000 },
  ]);
});
