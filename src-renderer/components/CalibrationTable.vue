<script setup lang="ts">
import { NDataTable, type DataTableColumn, type DataTableColumns } from "naive-ui";
import { computed } from "vue";
import type { Group } from "../api.ts";
import { figure, TYPE_NAMES } from "../format.ts";
import { estimate, explained, stacked } from "./cells.ts";

const { groups, measure } = defineProps<{ groups: Group[]; measure: "ece" | "loss" }>();

type Column = Exclude<DataTableColumn<Group>, { children: unknown } | { type: string }>;

const plain = (key: string, title: Column["title"], render: (group: Group) => string): Column => ({
  key,
  title,
  render,
  align: "right",
});

const metric = (key: keyof NonNullable<Group["intervals"]>, title: Column["title"]): Column => ({
  key,
  title,
  align: "right",
  render: (group) => estimate(group[key], group.intervals?.[key]),
});

const section = (title: string, meaning: string, children: Column[]) => ({
  key: title,
  title: explained(title, meaning),
  align: "center" as const,
  children,
});

const ECE = [
  section(
    "ECE",
    "Expected calibration error: how far confidence is from accuracy, averaged over ten bins. Lower is better.",
    [
      metric("eceRaw", "raw"),
      metric("eceDialOnly", explained("dial only", "A temperature with no shift.")),
      metric("eceCalibrated", "calibrated"),
      plain(
        "perfect",
        explained("if perfect", "What a perfectly calibrated model would show on this many rows, from noise alone."),
        (group) => figure(group.eceIfPerfect?.mean),
      ),
    ],
  ),
];

const LOSSES = [
  section("Log loss", "The mean of −ln(probability of the right answer). Lower is better.", [
    metric("logLossRaw", "raw"),
    metric("logLossCalibrated", "calibrated"),
  ]),
  section("Brier score", "Squared error summed over the options, from 0 to 2. Lower is better.", [
    metric("brierRaw", "raw"),
    metric("brierCalibrated", "calibrated"),
  ]),
];

const columns = computed((): DataTableColumns<Group> => [
  {
    key: "source",
    title: "Source",
    render: ({ source, type }) => stacked(source, TYPE_NAMES[type]),
  },
  plain("n", "Test rows", ({ n }) => String(n)),
  section("Accuracy", "Only the shift of a yes/no group can change it.", [
    metric("accRaw", "raw"),
    metric("accCalibrated", "calibrated"),
  ]),
  section("Fit", "Chosen on the validation rows, by log loss.", [
    plain(
      "temperature",
      explained("T", "The temperature. Above 1, the teacher was overconfident."),
      ({ temperature }) => figure(temperature, 2),
    ),
    plain(
      "shift",
      explained("shift", "Added to the score of yes. Above 0, the teacher leaned to no."),
      ({ type, shift }) => figure(type === "noul" ? shift : null, 2),
    ),
    plain(
      "fit",
      explained("from", "A group with under 30 validation rows takes the pooled fit of its type."),
      ({ fit }) => fit,
    ),
  ]),
  ...(measure === "ece" ? ECE : LOSSES),
]);
</script>

<template>
  <NDataTable
    :columns="columns"
    :data="groups"
    :row-key="({ source, type }) => `${source} ${type}`"
    :bordered="false"
    :scroll-x="900"
    size="small"
  />
</template>
