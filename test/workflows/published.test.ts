import { describe, expect, test } from "vitest";
import { publishedCells, runCell } from "../../bench/published-cells.ts";
import { readJsonFile } from "../../src-main/formats/tables/json.ts";
import { largestGap } from "../support/order-files.ts";
import { scratch } from "../support/scratch.ts";

const cells = publishedCells();

describe.skipIf(cells.length === 0)("the published results", () => {
  test("are there to compare with", () => expect(cells.map(({ name }) => name)).toContain("AG News GLM4"));

  test.each(cells)("$name is reproduced", async (cell) => {
    const [ours, theirs] = [await runCell(cell, scratch()), await readJsonFile(cell.path)];
    // The published pipeline left log space in this one, and drifted.
    const tolerance = cell.name === "MedNLI GLM4" ? 4e-4 : 1e-8;
    for (const key of ["GMM_scores", "inconsistent_scores", "thresholds"])
      expect(largestGap(ours[key], theirs[key]), key).toBeLessThan(tolerance);
    expect([ours.Avg_acc, ours.MV_acc, ours.raw_accs]).toEqual([theirs.mean_acc, theirs.MV_acc, theirs.raw_accs]);
  });
});
