import { Argument, type Command } from "commander";
import { DEFAULTS } from "../../../common/defaults.ts";
import { bind, readingOptions, seedOption, subcommand, teacherOptions, toNumber } from "../command.ts";
import { abstainText, gmmText, scoreText } from "../order-text.ts";

function orderOptions(command: Command): Command {
  return command
    .option("--all-orders-csv <file>", "the orders, one on each line; overrules the other ways to name them")
    .option("--all-orders <orders>", 'the orders, as in "012;120;201", the identity first');
}

function sourceOptions(command: Command): Command {
  command
    .option("--estimation-data-path <prefix>", "the scores to fit on: PREFIX + order + .jsonl")
    .option("--application-data-path <prefix>", "the scores to report on")
    .option("--estimation-run <id>", "a stored run to fit on", toNumber)
    .option("--application-run <id>", "a stored run to report on", toNumber)
    .option("--halves", "fit on a random half of the application rows and report on the other, as the window does");
  return orderOptions(command)
    .option("--num-options <n>", "the n cyclic shifts (default: the orders that are found)", toNumber)
    .option("--result-path <file>", "write the result as JSON");
}

export function addOrderCommands(program: Command): void {
  const score = subcommand(
    program,
    "score <file>",
    "score a classification or multiple-choice table under several option orders",
    "score test.csv --out scores/test_results_",
  )
    .requiredOption("--out <prefix>", "each order goes to PREFIX + order + .jsonl")
    .option(
      "--orders <orders>",
      "all, cyclic, the first N cyclic shifts, or a list (default: all for up to 4 fixed options, 1 past 26, else cyclic)",
    )
    .option("--adaptive", "give a row further orders only while its answer is in doubt")
    .option(
      "--options <names>",
      "a,b,c or a file with one on each line (default: each row's own, or the sorted labels)",
    )
    .option("--answer-as <form>", "text, letter, index (from 0) or number (from 1) (default: found from the table)")
    .option("--instruction <question>", "the question (default: a neutral one)")
    .option("--readout <kind>", "letters or names (default: names with examples or past 26 options, else letters)")
    .option("--question <name>", "a question saved in the window, with its options and their descriptions")
    .option("--examples <file>", "labelled texts to show the teacher before each text");
  bind(readingOptions(teacherOptions(orderOptions(score))), "score", scoreText);

  const data = "--estimation-data-path scores/train_results_ --application-data-path scores/test_results_";
  const gmm = subcommand(
    program,
    "gmm",
    "fit the mixture over option orders, and compare the ways to predict",
    `gmm mcq ${data} --use-censor --result-path gmm.json`,
  ).addArgument(
    new Argument("<scenario>", "a mixture for each label, or one for all options").choices(["classification", "mcq"]),
  );
  sourceOptions(gmm)
    .option("--saved-params-path <file>", "apply these parameters instead of estimating")
    .option("--save-params-path <file>", "write the parameters")
    .option("--use-censor", "treat extreme scores as censored")
    .option("--censor-ratio <share>", "the share censored at each end", toNumber, DEFAULTS.censorRatio)
    .option("--steps <n>", "EM steps in each stage", toNumber, DEFAULTS.mixtureSteps)
    .option("--until-converged", "run each stage until the likelihood stops rising")
    .option("--balanced", "the classes are about equally common, so always centre")
    .option(
      "--labels <n>",
      'estimation labels for the supervised predictor, or "all"',
      (text) => (text === "all" ? text : toNumber(text)),
      DEFAULTS.supervisedLabels,
    );
  bind(seedOption(gmm), "gmm", gmmText);

  const abstain = subcommand(
    program,
    "abstain",
    "compare the ways to decline doubtful answers",
    `abstain --gmm-result-path gmm.json ${data}`,
  ).option("--gmm-result-path <file>", "the result of gmm on the same application data (default: fit it here)");
  bind(sourceOptions(abstain), "abstain", abstainText);
}
