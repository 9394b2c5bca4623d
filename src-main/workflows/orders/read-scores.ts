import type { OrderScores } from "../../analysis/orders/order-scores.ts";
import type { Order } from "../../analysis/orders/order.ts";
import type { Reporter } from "../../common/progress.ts";
import { readScoreFiles } from "../../formats/orders/score-files.ts";

/** As plain data, which can cross threads. */
export async function readScores(
  { prefix, orders }: { prefix: string; orders: Order[] },
  reporter: Reporter,
): Promise<{ values: Float64Array } & Pick<OrderScores, "gold" | "knownNames">> {
  const { scores, gold, knownNames } = await readScoreFiles(prefix, orders, reporter);
  return { values: scores.values, gold, knownNames };
}
