import type { Output } from "../src-main/api/index.ts";
import { DEFAULTS } from "../src-main/common/defaults.ts";
import { figure } from "../src-shared/wording.ts";
import { labelled } from "./inputs.ts";
import { against, credence, newWorkspace, peer, type Finding } from "./measure.ts";

export function worth(): Finding[] {
  const [train, test] = ["train", "test"].map((split) => labelled("clinc150", `${split}.jsonl`));
  credence("models", "pull", DEFAULTS.encoder);
  const command = ["worth", "--train", train, "--test", test, "--json", ...newWorkspace()];
  const [ours, again] = [credence(...command), credence(...command)];
  const theirs = peer("worth.py", train, test);
  const { classifiers } = JSON.parse(ours.stdout) as Output<"worth">;
  const listed = (accuracies: (number | null)[]) => accuracies.map((accuracy) => figure(accuracy)).join(", ");
  return [
    [
      "`worth` on CLINC150 from nothing cached, against sentence-transformers with scikit-learn",
      `${against(ours.seconds, theirs.seconds)}, ${ours.megabytes} MB`,
    ],
    ["again, with the embeddings cached", `${again.seconds.toFixed(1)} s`],
    ["accuracy in scope at each size", listed(classifiers.map(({ accuracyInScope }) => accuracyInScope))],
    ["the peer's", listed(theirs.printed as number[])],
  ];
}
