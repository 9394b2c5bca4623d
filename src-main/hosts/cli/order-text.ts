import type { Output } from "../../api/index.ts";
import { counted, figure, percent, pValue, signed } from "../../../src-shared/wording.ts";
import { textTable } from "./terminal.ts";
import { usageText } from "./usage-text.ts";

const gap = (value: number) => signed(value, 4);
const between = (interval: number[], write = (value: number) => figure(value, 4)) => interval.map(write).join(" to ");
const paragraphs = (...blocks: (string | false | null | undefined)[]) => blocks.filter(Boolean).join("\n\n");

function fitsText({ fits, label_names: names }: Output<"gmm">): string {
  const rows = fits.flatMap((stages, option) =>
    stages.map(({ stage, trace, converged }) => [
      fits.length > 1 ? (names?.[option] ?? option) : "all options",
      stage,
      trace.length - 1,
      figure(trace.at(-1), 6),
      converged ? "yes" : "no",
    ]),
  );
  const advice = fits.flat().some(({ converged }) => !converged)
    ? "\nThe paper stops at 50 steps; --until-converged goes on."
    : "";
  return textTable({ head: ["mixture", "stage", "steps", "mean log-likelihood", "converged"], rows }) + advice;
}

function comparisonText({
  comparison = [],
  recommended,
  supervised,
  adaptive_share: share = 1,
}: Output<"gmm">): string {
  const remarks = {
    Supervised: counted(supervised?.labels ?? 0, "label"),
    Adaptive: `${percent(share)} of the evaluations`,
    [recommended ?? ""]: "recommended without labels",
  };
  const rows = comparison.map(({ method, accuracy, interval, versusGmm }) => [
    method,
    figure(accuracy, 4),
    between(interval),
    ...(method === "GMM"
      ? ["–", "–", "–"]
      : [gap(versusGmm.difference), between(versusGmm.interval, gap), pValue(versusGmm.p)]),
    remarks[method] ?? "",
  ]);
  return textTable({ head: ["method", "accuracy", "95% interval", "vs GMM", "95% interval", "McNemar p", ""], rows });
}

export function gmmText(result: Output<"gmm">): string {
  const { raw_accs: accuracies, confusion_matrix: confusion, label_names: names = [], config } = result;
  const written = [config.result_path, config.save_params_path].filter((path) => typeof path === "string");
  return paragraphs(
    accuracies && comparisonText(result),
    accuracies &&
      textTable({
        head: ["order", "accuracy"],
        rows: accuracies.map((accuracy, order) => [result.orders_str[order], figure(accuracy, 4)]),
      }),
    confusion &&
      `GMM confusion matrix\n${textTable({ head: ["gold \\ answer", ...names], rows: confusion.map((counts, gold) => [names[gold], ...counts]) })}`,
    accuracies === null &&
      `The ${counted(result.GMM_scores?.length ?? 0, "row")} have no gold labels, so there are scores and predictions but no accuracy.`,
    result.fits.length > 0 && fitsText(result),
    config.scenario === "classification" && result.centring?.reason,
    written.length > 0
      ? `Wrote ${written.join(" and ")}.`
      : "Add --result-path FILE or --json for the scores and parameters.",
  );
}

export function abstainText({ comparison, orders_str: orders, raw_accs: accuracies }: Output<"abstain">): string {
  const byOrder = (title: string, key: "retainedAccuracy" | "f1") =>
    textTable({
      head: [title, ...orders, "mean"],
      rows: comparison.map(({ method, byOrder, mean }) => [
        method,
        ...[...byOrder, mean].map((each) => figure(each[key], 4)),
      ]),
    });
  const firstOrder = comparison.map(({ method, byOrder: [{ coverage, auroc, versusGmm }] }) => [
    method,
    figure(coverage, 4),
    figure(auroc?.value, 4),
    auroc ? between(auroc.interval) : "–",
    ...(versusGmm && method !== "GMM" ? [gap(versusGmm.difference), pValue(versusGmm.p)] : ["–", "–"]),
  ]);
  return paragraphs(
    accuracies && byOrder("R-Acc", "retainedAccuracy"),
    accuracies && byOrder("A-F1", "f1"),
    textTable({
      head: [`order ${orders[0]}`, "kept", "AUROC", "95% interval", "vs GMM", "DeLong p"],
      rows: firstOrder,
    }),
    accuracies
      ? "Pooled is the recommended score."
      : "The rows have no gold labels. --result-path FILE or --json lists the ones that each method declines.",
  );
}

export function scoreText(result: Output<"score">): string {
  const { files, rows, orders, evaluations, cutRows, accuracy } = result;
  return [
    usageText(result),
    `${counted(rows, "row")} under ${counted(orders.length, "order")}: ${counted(evaluations, "evaluation")}, with ${counted(cutRows, "text")} cut to fit the context.`,
    ...(accuracy === null ? [] : [`The answers pooled over the orders are ${figure(accuracy)} accurate.`]),
    `Wrote ${files[0]}${files.length > 1 ? ` and ${files.length - 1} more` : ""} (run ${result.runId}).`,
  ].join("\n");
}
