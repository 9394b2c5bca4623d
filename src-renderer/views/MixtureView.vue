<script setup lang="ts">
import { computed, ref } from "vue";
import { useQuery } from "../api.ts";
import BaseChart from "../charts/BaseChart.vue";
import { densityOption, pairOption, traceOption } from "../charts/mixture-options.ts";
import ChoiceField from "../components/ChoiceField.vue";
import NotLoaded from "../components/NotLoaded.vue";
import PanelHead from "../components/PanelHead.vue";
import SeriesKey from "../components/SeriesKey.vue";
import { figure, letter, percent } from "../format.ts";
import { useShowRows, type Overview, type Setup } from "../study.ts";
import { palette } from "../theme.ts";

const { setup, overview } = defineProps<{ setup: Setup; overview: Overview }>();
const showRows = useShowRows();

const [option, x, y] = [ref(0), ref(0), ref(1)];
const isMcq = computed(() => setup.scenario === "mcq");
const dimensions = computed(() =>
  overview.orders.map((order, k) => (isMcq.value ? `position ${letter(k)}` : `order ${order}`)),
);
const { data, error } = useQuery("orders.mixture", () => ({ setup, option: option.value, x: x.value, y: y.value }));

const finding = computed(() => {
  if (!data.value) return "";
  const { mixture, stages } = data.value;
  const { converged, trace } = stages[stages.length - 1];
  const subject = isMcq.value ? "an option" : `“${overview.names[option.value]}”`;
  const ending = `${converged ? "converged within" : "had not converged after"} ${trace.length - 1} steps`;
  return `λ is ${figure(mixture.lambda)}: in ${percent(mixture.lambda)} of the rows all orders share one verdict on ${subject}, and in the rest each has its own. The fit ${ending}.`;
});

function showBin(index: number): void {
  const { from = 0, to = 0 } = data.value?.bins[index] ?? {};
  showRows(`Estimation rows with z from ${from.toFixed(2)} to ${to.toFixed(2)}`, {
    kind: "z between",
    option: option.value,
    dimension: x.value,
    from,
    to,
  });
}
</script>

<template>
  <NotLoaded v-if="!data" :error="error" />
  <template v-else>
    <p class="finding">{{ finding }}</p>
    <section class="panel stack">
      <PanelHead title="Scores and fitted components" hint="The estimation rows. Click a bar for its rows.">
        <div class="row controls">
          <ChoiceField v-if="!isMcq" v-model="option" label="Label" :options="overview.names" />
          <ChoiceField v-model="x" label="Under" :options="dimensions" />
        </div>
      </PanelHead>
      <BaseChart
        :option="densityOption(data, x, dimensions[x])"
        label="z-scores with the fitted components"
        :height="280"
        @pick="(index) => showBin(index)"
      />
      <SeriesKey
        :series="[
          ['tied, yes', palette.accent, '━━'],
          ['tied, no', palette.accent, '╍╍'],
          ['free, yes', palette.second, '━━'],
          ['free, no', palette.second, '╍╍'],
          ['their sum', palette.text, '──'],
          ...(data.mixture.left_censor ? [['censoring bounds', palette.text, '┊']] : []),
        ]"
      />
    </section>
    <div class="pair">
      <section class="panel stack">
        <PanelHead title="One order against another" hint="Click a point for its row.">
          <ChoiceField v-model="y" label="Against" :options="dimensions" />
        </PanelHead>
        <BaseChart
          :option="pairOption(data, x, y, dimensions)"
          label="z-scores under two orders"
          :height="320"
          @pick="
            (index) => showRows('One estimation row', { kind: 'estimation row', row: data?.points[index].row ?? 0 })
          "
        />
        <SeriesKey
          :series="[
            ['probably tied', palette.accent, '●'],
            ['probably free', palette.second, '◆'],
          ]"
        />
      </section>
      <section class="panel stack">
        <PanelHead title="The fit, step by step" hint="Each stage has its own likelihood, which can only rise." />
        <BaseChart :option="traceOption(data)" label="Log-likelihood by step" :height="320" />
        <SeriesKey
          :series="data.stages.map(({ stage }, index) => [stage, index === 0 ? palette.accent : palette.third, '━━'])"
        />
      </section>
    </div>
  </template>
</template>

<style scoped>
.pair {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(360px, 1fr));
  gap: 16px;
}
</style>
