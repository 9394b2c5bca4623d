<script setup lang="ts">
import { NButton } from "naive-ui";
import { computed } from "vue";
import IntervalChart from "../charts/IntervalChart.vue";
import PanelHead from "../components/PanelHead.vue";
import ShareGrid from "../components/ShareGrid.vue";
import { figure, letter, percent, span } from "../format.ts";
import { useShowRows, type Overview } from "../study.ts";

const { overview } = defineProps<{ overview: Overview }>();
const showRows = useShowRows();

const letters = computed(() => overview.names.map((_, position) => letter(position)));
const accuracies = computed(() =>
  overview.bias.accuracies?.map((accuracy, order) => ({ ...accuracy, name: overview.orders[order] })),
);

const finding = computed(() => {
  const { unstable, positionShares } = overview.bias;
  const overall = letters.value.map(
    (_, position) => positionShares.reduce((total, shares) => total + shares[position], 0) / positionShares.length,
  );
  const favourite = overall.indexOf(Math.max(...overall));
  const all = accuracies.value?.map(({ accuracy }) => accuracy);
  return (
    `The order of the options changes the answer in ${percent(unstable, 1)} of the rows. ` +
    (all ? `Accuracy runs from ${percent(Math.min(...all), 1)} to ${percent(Math.max(...all), 1)} by order. ` : "") +
    `Position ${letter(favourite)} is picked most, ${percent(overall[favourite], 1)} of the time against an even ${percent(1 / overall.length, 1)}.`
  );
});

const accuracyTable = computed(() => ({
  head: ["order", "accuracy", "95% interval"],
  rows: accuracies.value?.map(({ name, accuracy, interval }) => [name, figure(accuracy), span(interval, 3)]) ?? [],
}));

function positionCell(order: number, position: number) {
  const share = overview.bias.positionShares[order][position];
  return { text: percent(share), strength: share * letters.value.length - 1 };
}
</script>

<template>
  <p class="finding">{{ finding }}</p>
  <section v-if="accuracies" class="panel stack">
    <PanelHead
      title="Accuracy by order"
      hint="With 95% intervals. Click a point for the rows that the order gets wrong."
      :table="accuracyTable"
    />
    <IntervalChart
      :items="accuracies"
      axis="order"
      label="Accuracy by order"
      @pick="(order) => showRows(`Wrong under order ${overview.orders[order]}`, { kind: 'wrong under order', order })"
    />
  </section>
  <section class="panel stack">
    <PanelHead
      title="Position preference"
      hint="Where the answer stood under each order: blue is above an even share, orange below. Click a cell for its rows."
      :table="true"
    >
      <NButton size="small" @click="showRows('Rows whose answer depends on the order', { kind: 'unstable' })"
        >Show the rows that change</NButton
      >
    </PanelHead>
    <ShareGrid
      corner="order"
      :columns="letters"
      :rows="overview.orders"
      :cell="positionCell"
      @pick="
        (order, position) =>
          showRows(`Answered ${letter(position)} under order ${overview.orders[order]}`, {
            kind: 'picked at position',
            order,
            position,
          })
      "
    />
  </section>
</template>
