// Starts the application that electron-builder has just made, and has it use SQLite, a worker thread and llama.cpp.
import { globSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { _electron } from "playwright-core";

const [executablePath] = globSync([
  "release/linux*-unpacked/credence",
  "release/win*-unpacked/Credence.exe",
  "release/mac*/Credence.app/Contents/MacOS/Credence",
]);
if (!executablePath) throw new Error('There is no application in release/. Run "npm run package" first.');

const app = await _electron.launch({
  executablePath,
  env: { ...process.env, CREDENCE_HOME: mkdtempSync(join(tmpdir(), "credence-")) },
});
try {
  const page = await app.firstWindow();
  await page.getByRole("button", { name: "Open the demo workspace" }).click();
  await page
    .getByRole("navigation", { name: "Runs" })
    .getByRole("link", { name: /^massive/ })
    .click();
  await page.getByText("Calibration on the test split").waitFor();
  await page.getByRole("link", { name: "Models" }).click();
  await page.getByText("suits this machine").waitFor();
} finally {
  await app.close();
}
