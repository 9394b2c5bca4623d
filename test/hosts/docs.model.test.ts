import { execFile } from "node:child_process";
import { chmodSync, copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packageRoot, sampleFolder } from "../../src-main/common/paths.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { BIN, credence } from "../support/cli.ts";
import { mockDecisionModel } from "../support/decision-server.ts";
import { embeddedWorkspace } from "../support/desk.ts";
import { mockEngine } from "../support/mock-engine.ts";
import { MODEL_SOURCE, modelFile } from "../support/model.ts";
import { orderFiles } from "../support/order-files.ts";
import { jsonl, scratch } from "../support/scratch.ts";
import { tickets, truthOf, writeCsv } from "../support/tickets.ts";

const PAGES = ["README.md", ...readdirSync(join(packageRoot, "docs")).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);
const pageOf = (name) => readFileSync(join(packageRoot, name), "utf8");
const blocksOf = (name, language) =>
  [...pageOf(name).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, block]) => block);

const LABELS = ["alarm_set", "calendar_query", "calendar_set", "datetime_query"];
const rowsOf = (split, count = 8) =>
  range(count).map((row) => ({ text: `${split} ${row} is ${LABELS[row % 4]}`, label: LABELS[row % 4] }));

/** Small files under the names that the docs use, and stand-ins for the programs that are not ours. */
function desk() {
  const sources = ["reviews", "clinc150", "goemotions", "massive_en", "amazon_polarity", "banking77"];
  const folder = scratch({
    ...Object.fromEntries(
      sources.flatMap((source) => ["train", "test"].map((split) => [`${source}/${split}.jsonl`, jsonl(rowsOf(split))])),
    ),
    ...Object.fromEntries(["npm", "ssh", "vllm", "llama-server"].map((name) => [`bin/${name}`, "#!/bin/sh\n"])),
    "bin/npx": '#!/bin/sh\nexec "$@"\n',
    // What runs until it is stopped has worked once it prints its address.
    "bin/credence": `#!/bin/bash
      set -- "${process.execPath}" "${BIN}" "$@" --workspace w.sqlite
      [[ $3 == serve || $3 == open ]] || exec "$@"
      exec 3< <(exec "$@" --port 0); read -r -u 3 line; kill $!; [[ $line == *http://* ]]`,
  });
  for (const name of readdirSync(join(folder, "bin"))) chmodSync(join(folder, "bin", name), 0o755);
  for (const name of ["train", "test", "examples", "rows", "reviews"])
    writeCsv(join(folder, `${name}.csv`), rowsOf(name));
  writeCsv(
    join(folder, "other.csv"),
    rowsOf("test").map(({ text }) => ({ text, ...Object.fromEntries(LABELS.map((label) => [label, 0.25])) })),
  );
  writeCsv(
    join(folder, "tickets.csv"),
    tickets.slice(0, 300).map((row, at) => ({ ...row, label: at < 40 ? truthOf(row) : "" })),
  );
  writeCsv(join(folder, "next-week.csv"), tickets.slice(300, 400));
  cpSync(orderFiles("mcq").folder, join(folder, "published"), { recursive: true });
  cpSync(sampleFolder, join(folder, "resources", "sample"), { recursive: true });
  mkdirSync(join(folder, "massive"));
  copyFileSync(embeddedWorkspace(), join(folder, "w.sqlite"));
  return folder;
}

test.skipIf(process.platform === "win32").each(PAGES.filter((name) => blocksOf(name, "sh").length > 0))(
  "the commands in %s run",
  async (name) => {
    const [cwd, engine, decisionModel] = [desk(), await mockEngine({ cap: 128 }), await mockDecisionModel()];
    const script = blocksOf(name, "sh")
      .join("")
      .replace(/http:\/\/([\w.-]+):\d+/g, (_, host) => (host === "decisions" ? decisionModel.url : engine.url))
      .replace(/(models \w+) HuggingFaceTB\/\S+/g, `$1 "${MODEL_SOURCE}"`)
      .replace(/--model HuggingFaceTB\/\S+/g, `--model "${modelFile()}"`)
      .replaceAll("--host 0.0.0.0", "--host 127.0.0.1");
    expect(script).not.toMatch(/https?:\/\/(?!127\.0\.0\.1:)/);
    const PATH = [join(cwd, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter);
    const ended = await promisify(execFile)("bash", ["-ec", script], {
      cwd,
      env: { ...process.env, PATH, CREDENCE_MODEL: modelFile() },
    }).catch((error) => error);
    expect(ended.code ?? 0, ended.stderr).toBe(0);
  },
);

test("the library's example runs", async () => {
  const [block] = blocksOf("docs/library.md", "js");
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", block], {
    cwd: packageRoot,
  });
  expect(stdout).toContain("0.2145");
});

test("every link in the docs leads to a file, and to a heading in it", () => {
  const anchorsOf = (path) =>
    [...readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((name) =>
    [...pageOf(name).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const anchors = anchorsOf(file ? join(packageRoot, dirname(name), file) : join(packageRoot, name));
      return anchor && !anchors.includes(anchor) ? `${name} ${link}` : [];
    }),
  );
  expect(broken).toEqual([]);
});

test("every command's help has an example of that command", async () => {
  const lacking = async (path) => {
    const { stdout } = await credence([...path, "--help"]);
    const names = [...(stdout.split("\nCommands:\n")[1] ?? "").matchAll(/^ {2}(?!help)([a-z]+)/gm)].map(
      ([, name]) => name,
    );
    if (names.length === 0) return stdout.includes(`Example:\n  credence ${path.join(" ")}`) ? [] : [path.join(" ")];
    return (await Promise.all(names.map((name) => lacking([...path, name])))).flat();
  };
  expect(await lacking([])).toEqual([]);
});
