import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { calibrate, certify, combineOrders } from "credence";
import { expect, test } from "vitest";
import { packageRoot } from "../../src-main/common/paths.ts";
import { range } from "../../src-main/numerics/vectors.ts";
import { referenceDataset } from "../support/datasets.ts";
import { largestGap, reference } from "../support/order-files.ts";
import { fixture, readJsonl } from "../support/scratch.ts";

test("calibrate equals scipy, and names a bad row", () => {
  const folder = referenceDataset();
  const [validation, rows] = ["validation", "test"].map((split) =>
    readJsonl(join(folder, `${split}.jsonl`)).map((row) => ({
      ...row,
      gold: row.gold_index,
      logprobs: row.teacher_option_logprobs,
    })),
  );
  const groups = calibrate({ validation, test: rows });
  for (const { source, type, close } of fixture("calibration.json").groups)
    expect(groups).toContainEqual(
      expect.objectContaining({ source, type, temperature: expect.closeTo(close.temperature, 4) }),
    );
  expect(() => calibrate({ validation, test: [{ ...rows[0], gold: -1 }] })).toThrow("test[0] needs");
});

test("combineOrders equals numpy", () => {
  const { orders, plain, ...splits } = reference.mcq;
  const [estimation, application] = [splits.train, splits.test].map(({ shown, gold }) =>
    gold.map((_, row) => orders.map((order, k) => order.map((position) => shown[k][row][position]))),
  );
  const { majority, inconsistent } = combineOrders({ scenario: "mcq", orders, estimation, application });
  expect(largestGap([majority, inconsistent], [plain.GMM_scores, plain.inconsistent_scores])).toBeLessThan(1e-8);
});

test("certify accepts the rows that are right, and none where all are doubtful", () => {
  const confidences = range(4000).map((row) => 1 - row / 8000);
  const checksWhere = (isWrong) => range(400).map((at) => ({ row: 10 * at, wrong: isWrong(10 * at) }));
  expect(certify({ confidences, checks: checksWhere((row) => row >= 3000) }).threshold).toSatisfy(
    (found) => found > 0.6 && found < 0.65,
  );
  expect(certify({ confidences, checks: checksWhere((row) => row % 100 === 0) }).threshold).toBeNull();
});

test("importing it loads no other package", () => {
  const script = `const seen = [];
    (await import("node:module")).registerHooks({ load: (url, context, next) => (seen.push(url), next(url, context)) });
    await import("credence");
    console.log(JSON.stringify(seen));`;
  const seen = JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: packageRoot }));
  expect([seen.length > 0, seen.filter((url) => url.includes("node_modules"))]).toEqual([true, []]);
});
