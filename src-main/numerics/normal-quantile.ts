// Moshier's rational approximations, which scipy uses too. Any other accurate formula rounds differently, and that
// decides whether two probabilities one bit apart tie at a median, which moves a fitted mixture by about 1e-6.

import { preciseLog } from "./precise-log.ts";

/** Polynomial coefficients, the highest power first. */
interface Ratio {
  above: number[];
  below: number[];
}

const CENTRE: Ratio = {
  above: [-59.96335010141079, 98.00107541859997, -56.67628574690703, 13.931260938727968, -1.2391658386738125],
  below: [
    1, 1.9544885833814176, 4.676279128988815, 86.36024213908905, -225.46268785411937, 200.26021238006066,
    -82.03722561683334, 15.90562251262117, -1.1833162112133,
  ],
};
const TAIL: Ratio = {
  above: [
    4.0554489230596245, 31.525109459989388, 57.16281922464213, 44.08050738932008, 14.684956192885803,
    2.1866330685079025, -0.1402560791713545, -0.03504246268278482, -0.0008574567851546854,
  ],
  below: [
    1, 15.779988325646675, 45.39076351288792, 41.3172038254672, 15.04253856929075, 2.504649462083094,
    -0.14218292285478779, -0.03808064076915783, -0.0009332594808954574,
  ],
};
const FAR_TAIL: Ratio = {
  above: [
    3.2377489177694603, 6.915228890689842, 3.9388102529247444, 1.3330346081580755, 0.20148538954917908,
    0.012371663481782003, 0.00030158155350823543, 2.6580697468673755e-6, 6.239745391849833e-9,
  ],
  below: [
    1, 6.02427039364742, 3.6798356385616087, 1.3770209948908132, 0.21623699359449663, 0.013420400608854318,
    0.00032801446468212774, 2.8924786474538068e-6, 6.790194080099813e-9,
  ],
};

const TAIL_MASS = 0.1353352832366127;
const SQRT_2PI = 2.5066282746310007;

function polynomial(coefficients: number[], x: number): number {
  let value = coefficients[0];
  for (let index = 1; index < coefficients.length; index++) value = value * x + coefficients[index];
  return value;
}

function correction({ above, below }: Ratio, x: number): number {
  return (x * polynomial(above, x)) / polynomial(below, x);
}

/** Φ⁻¹, for a probability strictly between 0 and 1. */
export function normalQuantile(probability: number): number {
  const isUpper = probability > 1 - TAIL_MASS;
  const mass = isUpper ? 1 - probability : probability;
  if (mass > TAIL_MASS) {
    const offset = mass - 0.5;
    return (offset + offset * correction(CENTRE, offset * offset)) * SQRT_2PI;
  }
  const root = Math.sqrt(-2 * preciseLog(mass));
  const distance = root - Math.log(root) / root - correction(root < 8 ? TAIL : FAR_TAIL, 1 / root);
  return isUpper ? distance : -distance;
}
