import { answersOf } from "../../analysis/classifier/answers.ts";
import type { Readings } from "../../analysis/policy/profile.ts";
import type { Matrix32 } from "../../numerics/matrix.ts";

/** Rounded before any threshold is set, so that the output's own numbers decide its rows. */
export const asWritten = (confidence: number): number => Math.round(confidence * 1e6) / 1e6;

export function readingsOf(logits: Matrix32): Readings {
  const { picks, confidence } = answersOf(logits);
  return {
    picks: Array.from(picks),
    confidence: Array.from(confidence, asWritten),
    familiarity: Array.from(picks, (pick, row) => logits.at(row, pick)),
  };
}

export function readingsAt({ picks, confidence, familiarity }: Readings, places: number[]): Readings {
  const at = (values: number[]) => places.map((place) => values[place]);
  return { picks: at(picks), confidence: at(confidence), familiarity: at(familiarity) };
}

export function joinedReadings(parts: Readings[]): Readings {
  const all = (name: keyof Readings) => parts.flatMap((part) => part[name]);
  return { picks: all("picks"), confidence: all("confidence"), familiarity: all("familiarity") };
}
