// Redraws the docs' pictures from the demo workspace.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../src-main/common/paths.ts";
import { demoWorkspace } from "../src-main/workflows/preferences.ts";
import { withPage } from "./open-page.ts";

const home = (process.env.CREDENCE_HOME = mkdtempSync(join(tmpdir(), "credence-")));

await withPage(await demoWorkspace(), async (page) => {
  const shoot = async (name: string, colorScheme: "light" | "dark", list: string, entry: RegExp, click?: string) => {
    await page.emulateMedia({ colorScheme });
    await page.getByRole("navigation", { name: list }).getByRole("link", { name: entry }).first().click();
    if (click) await page.getByText(click, { exact: true }).click();
    await page.waitForTimeout(2500);
    await page.screenshot({ path: join(packageRoot, "docs", `${name}.png`) });
  };
  await shoot("labelling", "light", "Labellings", /tickets/);
  await shoot("dataset", "dark", "Datasets", /massive/);
  await shoot("worth", "light", "Studies", /bank/);
  await shoot("calibration", "light", "Runs", /^massive/);
  await shoot("abstention", "dark", "Runs", /^bills/, "Abstention");
});
rmSync(home, { recursive: true });
