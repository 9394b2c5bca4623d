// Installs the last commit as a user would, from a tarball and from a git URL, and uses it.
// Usage: npm run test:install -- FOLDER, where FOLDER holds the `node` and `npm` to try it with.
import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { packageRoot, sampleFolder } from "../src-main/common/paths.ts";

const root = mkdtempSync(join(tmpdir(), "credence-install-"));
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(config_onnx|config_local|package|lifecycle)|^path$/i.test(name),
);
const path = [
  process.argv[2] ?? [],
  process.env.PATH?.split(delimiter).filter((folder) => !folder.includes("node_modules")) ?? [],
].flat();
const env = { ...Object.fromEntries(inherited), PATH: path.join(delimiter), CREDENCE_HOME: join(root, "home") };

const USE_OF_THE_LIBRARY = `import { mcNemar, type GroupReport } from "credence";
const groups: GroupReport[] = [];
// @ts-expect-error It takes numbers.
console.log(groups, mcNemar("27", 38));`;

execSync(`npm pack --silent --pack-destination "${root}"`, { cwd: packageRoot });
for (const source of [join(root, readdirSync(root)[0]), `git+${pathToFileURL(packageRoot).href}`]) {
  const cwd = join(root, "app");
  const run = (command: string) =>
    execSync(command, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  console.log(`${source}, on Node ${run("node --version")}`);
  run(`npm install --no-audit --loglevel error "${source}"`);
  run(
    `npx credence build "${join(sampleFolder, "clinc150")}" --model HuggingFaceTB/SmolLM2-135M-Instruct --rows 2,8,8 --out dataset`,
  );
  run(`npx credence label "${join(sampleFolder, "tickets.csv")}" --out labelled.csv`);
  assert(["dataset/test.jsonl", "labelled.csv"].every((file) => existsSync(join(cwd, file))));

  const server = spawn("node", [join("node_modules", "credence", "out", "main", "credence.js"), "open", "--json"], {
    cwd,
    env,
  });
  const [line] = (await once(createInterface(server.stdout), "line")) as [string];
  assert.match(await (await fetch((JSON.parse(line) as { url: string }).url)).text(), /<title>Credence/);
  server.kill();
  await once(server, "exit");

  assert.match(run(`node -e "import('credence').then(({ mcNemar }) => console.log(mcNemar(27, 38)))"`), /^0\.214/);
  writeFileSync(join(cwd, "use.ts"), USE_OF_THE_LIBRARY);
  run(
    `node "${join(packageRoot, "node_modules", "typescript", "bin", "tsc")}" --noEmit --strict --module nodenext use.ts`,
  );
  rmSync(cwd, { recursive: true });
}
rmSync(root, { recursive: true });
console.log("Both installs work.");
