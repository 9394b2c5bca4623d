<script setup lang="ts">
import { NButton, NDataTable, type DataTableColumns } from "naive-ui";
import { computed, ref, watch } from "vue";
import { useQuery, type Output } from "../api.ts";
import RiskCoverageChart from "../charts/RiskCoverageChart.vue";
import { estimate, explained, gain, link } from "../components/cells.ts";
import ChoiceField from "../components/ChoiceField.vue";
import NotLoaded from "../components/NotLoaded.vue";
import PanelHead from "../components/PanelHead.vue";
import SeriesKey from "../components/SeriesKey.vue";
import { figure, percent, pValue, threshold } from "../format.ts";
import { useShowRows, type Overview, type Setup } from "../study.ts";
import { palette } from "../theme.ts";

type Outcome = Output<"orders.abstention">[number];

const { setup, overview } = defineProps<{ setup: Setup; overview: Overview }>();
const showRows = useShowRows();

const MEANINGS: Record<Outcome["method"], string> = {
  GMM: "The mixture's probability that the orders are inconsistent.",
  Conf: "This order's top probability.",
  Ent: "The entropy of this order's probabilities.",
  KL: "How far the orders' probabilities are from their mean.",
  Var: "The variance of the probabilities across orders.",
  "Avg Conf": "The top of the mean probabilities.",
  "Cons Pre": "Whether all orders give the same answer.",
  Pooled: "The probability, pooled over all orders, of this order's answer. Recommended.",
};

const order = ref(0);
const { data: outcomes, error } = useQuery("orders.abstention", () => ({ setup, order: order.value }));

const methodIndex = ref(Object.keys(MEANINGS).indexOf("Pooled"));
const chosen = computed(() => outcomes.value?.[methodIndex.value]);
const step = ref(0);
const point = computed(() => chosen.value?.curve[step.value]);

function moveTo(coverage: number): void {
  const gaps = chosen.value?.curve.map((each) => Math.abs(each.coverage - coverage)) ?? [];
  step.value = gaps.indexOf(Math.min(...gaps));
}
watch(chosen, (outcome) => moveTo(outcome?.coverage ?? 0.8));

const showDeclined = ({ method }: Outcome, at: number) =>
  showRows(`Declined by ${method}`, { kind: "declined", method, order: order.value, threshold: at });
const onlyOthers =
  (render: (versus: NonNullable<Outcome["versusGmm"]>) => ReturnType<typeof gain> | string) =>
  ({ method, versusGmm }: Outcome) =>
    versusGmm && method !== "GMM" ? render(versusGmm) : "–";

const columns: DataTableColumns<Outcome> = [
  { key: "method", title: "Method", render: ({ method }) => explained(method, MEANINGS[method])() },
  {
    key: "kept",
    title: explained("Kept", "At the threshold chosen on the estimation rows."),
    align: "right",
    render: ({ coverage }) => (coverage === null ? "–" : percent(coverage, 1)),
  },
  {
    key: "accuracy",
    title: explained("R-Acc", "Accuracy on the rows that are kept."),
    align: "right",
    render: ({ retainedAccuracy }) => figure(retainedAccuracy),
  },
  {
    key: "f1",
    title: explained("A-F1", "F1 of declining against being wrong."),
    align: "right",
    render: ({ f1 }) => figure(f1),
  },
  {
    key: "auroc",
    title: explained("AUROC", "How often a wrong answer looks more doubtful than a right one. It needs no threshold."),
    align: "right",
    render: ({ auroc }) => estimate(auroc?.value, auroc?.interval),
  },
  { key: "gain", title: "vs GMM", align: "right", render: onlyOthers(gain) },
  {
    key: "p",
    title: explained("p", "DeLong's paired test of the two AUROCs."),
    align: "right",
    render: onlyOthers(({ p }) => pValue(p)),
  },
  {
    key: "rows",
    title: "Rows",
    align: "right",
    render: (outcome) =>
      outcome.threshold !== null && link("Declined rows", () => showDeclined(outcome, outcome.threshold ?? 0)),
  },
];

const finding = computed(() => {
  const [pooled, gmm] = ["Pooled", "GMM"].map(
    (name) => outcomes.value?.find(({ method }) => method === name)?.auroc?.value,
  );
  const obstacle = overview.labelObstacle ? ` ${overview.labelObstacle}, so no threshold was searched.` : "";
  if (pooled === undefined)
    return `There are not both right and wrong answers here to tell apart, so only the declined rows can be shown.${obstacle}`;
  return `The pooled probability tells wrong answers from right ones with an AUROC of ${figure(pooled)}, against ${figure(gmm)} for the mixture.${obstacle}`;
});
</script>

<template>
  <NotLoaded v-if="!outcomes" :error="error" />
  <template v-else>
    <p class="finding">{{ finding }}</p>
    <section v-if="chosen && point" class="panel stack">
      <PanelHead
        title="Risk against coverage"
        hint="Drag to move the threshold. One chosen on these rows will do a little worse on others."
      >
        <ChoiceField v-model="methodIndex" label="Method" :options="outcomes.map(({ method }) => method)" />
      </PanelHead>
      <RiskCoverageChart :outcomes="outcomes" :chosen="chosen" :point="point" @drag="moveTo" />
      <SeriesKey
        :series="[
          [chosen.method, palette.accent, '━━'],
          ...(chosen.method === 'GMM' ? [] : [['GMM', palette.second, '━━']]),
          ['the other methods', palette.muted, '──'],
        ]"
      />
      <div class="row controls">
        <input
          v-model.number="step"
          type="range"
          :max="chosen.curve.length - 1"
          aria-label="Threshold"
          style="accent-color: var(--accent)"
        />
        <p role="status" class="readout">
          Declining at or {{ chosen.isConfidence ? "below" : "above" }} {{ threshold(point.threshold) }} keeps
          <strong>{{ percent(point.coverage) }}</strong> of the rows, with R-Acc
          <strong>{{ figure(1 - (point.risk ?? 0)) }}</strong> and A-F1 <strong>{{ figure(point.f1) }}</strong>.
        </p>
        <NButton size="small" @click="showDeclined(chosen, point.threshold)">Show the declined rows</NButton>
      </div>
    </section>
    <section class="panel stack">
      <PanelHead title="Ways to decline" hint="Small figures are 95% intervals." :table="true">
        <ChoiceField v-model="order" label="Answers of order" :options="overview.orders" :width="110" />
      </PanelHead>
      <NDataTable
        :columns="columns"
        :data="outcomes"
        :row-key="({ method }) => method"
        :bordered="false"
        size="small"
      />
    </section>
  </template>
</template>

<style scoped>
.readout {
  flex: 1;
  font-variant-numeric: tabular-nums;
}
</style>
