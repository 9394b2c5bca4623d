// What `import … from "credence"` gives: the analyses, on plain arrays. It loads no model, database or Electron.
export { calibrate } from "./calibration.ts";
export { certify, type Checks } from "./certificate.ts";
export { combineOrders, type CombinedOrders, type OrderInput } from "./orders.ts";
export { mcNemar, pairedInterval } from "../../numerics/paired.ts";
export type { GroupReport } from "../../analysis/calibration/groups.ts";
export type { Decision } from "../../analysis/calibration/decision.ts";
export { calibratedProbabilities, type Calibrator } from "../../analysis/calibration/calibrator.ts";
export type { Mixture } from "../../analysis/mixture/mixture.ts";
