<script setup lang="ts">
import { NDataTable, NTag, type DataTableColumns } from "naive-ui";
import { computed, h, ref } from "vue";
import IntervalChart from "../charts/IntervalChart.vue";
import { estimate, explained, gain, link } from "../components/cells.ts";
import ChoiceField from "../components/ChoiceField.vue";
import PanelHead from "../components/PanelHead.vue";
import ShareGrid from "../components/ShareGrid.vue";
import { count, percent, pValue } from "../format.ts";
import { useShowRows, type Overview } from "../study.ts";

type Row = Overview["comparison"][number];

const { overview } = defineProps<{ overview: Overview }>();
const showRows = useShowRows();

const meanings = computed((): Record<Row["method"], string> => ({
  "One order": "The default order alone.",
  PriDe: "The default order, divided by the model's prior over positions.",
  MV: "The answer that most orders give.",
  Avg: "The highest mean probability over the orders.",
  GMM: "The mixture's probability that most orders mean this answer.",
  Pooled: "The highest mean log-probability over the orders.",
  Adaptive: `Pooled, stopping once a row is settled: ${percent(overview.adaptiveShare)} of the evaluations.`,
  Centred: overview.centring?.reason ?? "",
  Supervised: `Logistic regression on every order's scores, from ${overview.supervisedLabels} labels.`,
}));

const showWrong = ({ method }: Row) => showRows(`Wrong by ${method}`, { kind: "wrong by method", method });
const recommendedTag = () =>
  h(NTag, { size: "small", round: true, bordered: false, type: "info" }, () => "recommended");

const columns: DataTableColumns<Row> = [
  {
    key: "method",
    title: "Method",
    width: 210,
    render: ({ method }) => h("div", { class: "row" }, [method, method === overview.recommended && recommendedTag()]),
  },
  { key: "meaning", title: "Is", render: ({ method }) => h("span", { class: "muted" }, meanings.value[method]) },
  {
    key: "accuracy",
    title: "Accuracy",
    align: "right",
    render: ({ accuracy, interval }) => estimate(accuracy, interval),
  },
  {
    key: "gain",
    title: explained("vs GMM", "The difference in accuracy on the same rows, with its 95% interval."),
    align: "right",
    render: (row) => (row.method === "GMM" ? "–" : gain(row.versusGmm)),
  },
  {
    key: "p",
    title: explained("p", "Exact McNemar test against the mixture."),
    align: "right",
    width: 80,
    render: (row) => (row.method === "GMM" ? "–" : pValue(row.versusGmm.p)),
  },
  { key: "rows", title: "Rows", align: "right", render: (row) => link("Wrong rows", () => showWrong(row)) },
];

const finding = computed(() => {
  const accuracy = (name: Row["method"]) =>
    percent(overview.comparison.find(({ method }) => method === name)?.accuracy ?? 0, 1);
  const supervised = overview.labelObstacle
    ? `${overview.labelObstacle}, so there is no supervised predictor.`
    : `With ${overview.supervisedLabels} labels, regression reaches ${accuracy("Supervised")}.`;
  return `With no labels, ${overview.recommended} is right ${accuracy(overview.recommended)} of the time, the mixture ${accuracy("GMM")}, and one order ${accuracy("One order")}. ${supervised}`;
});

const methods = computed(() => overview.comparison.map(({ method }) => method));
const chosen = ref(methods.value.indexOf("GMM"));
const method = computed(() => methods.value[chosen.value] ?? "GMM");

function confusionCell(gold: number, answer: number) {
  const counts = overview.confusion[method.value]?.[gold] ?? [];
  const share =
    counts[answer] /
    Math.max(
      1,
      counts.reduce((total, each) => total + each, 0),
    );
  return { text: count(counts[answer]), strength: gold === answer ? share : -2 * share };
}
</script>

<template>
  <p v-if="methods.length === 0" class="finding">
    These rows have no gold labels, so there is no accuracy to compare. Choose a labelled run.
  </p>
  <template v-else>
    <p class="finding">{{ finding }}</p>
    <section class="panel stack">
      <PanelHead
        title="Ways to answer"
        hint="With 95% intervals. Click a point for the rows that the method gets wrong."
        :table="true"
      />
      <IntervalChart
        :items="overview.comparison.map((row) => ({ ...row, name: row.method }))"
        axis=""
        label="Accuracy by method"
        @pick="(index) => showWrong(overview.comparison[index])"
      />
      <NDataTable
        :columns="columns"
        :data="overview.comparison"
        :row-key="({ method }) => method"
        :bordered="false"
        size="small"
      />
    </section>
    <section class="panel stack">
      <PanelHead title="Confusion" hint="Gold labels down, answers across. Click a cell for its rows." :table="true">
        <ChoiceField v-model="chosen" label="Method" :options="methods" />
      </PanelHead>
      <ShareGrid
        corner="gold"
        :columns="overview.names"
        :rows="overview.names"
        :cell="confusionCell"
        @pick="
          (gold, answer) =>
            showRows(`${overview.names[gold]} answered as ${overview.names[answer]} by ${method}`, {
              kind: 'confusion',
              method,
              gold,
              answer,
            })
        "
      />
    </section>
  </template>
</template>
