<script setup lang="ts">
import { NAlert, NButton, NDrawer, NDrawerContent } from "naive-ui";
import { computed, ref, shallowRef } from "vue";
import { confidenceOption, curveOption } from "../../src-shared/worth-charts.ts";
import { call, useQuery, type Input } from "../api.ts";
import BaseChart from "../charts/BaseChart.vue";
import AnswerRows from "../components/AnswerRows.vue";
import ChoiceField from "../components/ChoiceField.vue";
import NotLoaded from "../components/NotLoaded.vue";
import PanelHead from "../components/PanelHead.vue";
import ReportPanel from "../components/ReportPanel.vue";
import { download } from "../download.ts";
import { palette } from "../theme.ts";

const { id } = defineProps<{ id: number }>();

const { data: study, error } = useQuery("studies.show", () => ({ id }));
const scorers = computed(() => (study.value ? [...study.value.models, study.value.fullClassifier] : []));
const chosen = ref(0);
const scorer = computed(() => scorers.value[chosen.value]);
const shown = shallowRef<{ title: string; filter: Input<"answers.rows">["filter"] }>();
const exportError = ref<string>();

function showPair(row: number): void {
  const { gold, answer } = scorer.value.confusions[row];
  shown.value = {
    title: `${study.value?.classes[gold]}, answered as ${study.value?.classes[answer]}`,
    filter: { gold, answer },
  };
}

function showBin(bin: number, series: number): void {
  const title = `${series === 0 ? "In scope" : "Out of scope"}, at ${10 * bin}–${10 * bin + 10}% confidence`;
  shown.value = { title, filter: { bin, inScope: series === 0 } };
}

async function save(format: "md" | "html"): Promise<void> {
  await call("studies.document", { id, format }).then(
    (content) => download(`${study.value?.name}-worth.${format}`, content),
    (failure: Error) => (exportError.value = failure.message),
  );
}
</script>

<template>
  <NotLoaded v-if="!study" :error="error" />
  <template v-else>
    <header class="row spread">
      <div>
        <h1>{{ study.report.title }}</h1>
        <p class="muted">Study {{ id }} · {{ study.report.notes[0] }}</p>
      </div>
      <div class="row">
        <NButton size="small" @click="save('md')">Export Markdown</NButton>
        <NButton size="small" @click="save('html')">Export HTML</NButton>
      </div>
    </header>
    <NAlert v-if="exportError" type="error">{{ exportError }}</NAlert>
    <div class="finding">
      <p v-for="finding in study.report.findings" :key="finding">{{ finding }}</p>
    </div>
    <section class="panel stack">
      <PanelHead title="Accuracy against labels per class" hint="The band is one standard deviation over the draws." />
      <BaseChart :option="curveOption(study, palette)" label="Accuracy against labels per class" :height="320" />
    </section>
    <ReportPanel v-for="table in study.report.tables" :key="table.title" :table="table" />
    <ChoiceField
      v-if="scorers.length > 1"
      v-model="chosen"
      label="Look into"
      :options="scorers.map(({ name }) => name)"
      :width="300"
    />
    <div class="side-by-side">
      <section class="panel stack">
        <PanelHead :title="`Confidence of ${scorer.name}`" hint="A bar leads to its rows." />
        <BaseChart
          :option="confidenceOption(scorer, palette)"
          label="Confidence in and out of scope"
          :height="380"
          @pick="showBin"
        />
      </section>
      <ReportPanel :table="study.confusionTables[chosen]" @rows="showPair" />
    </div>
    <div class="small muted">
      <p v-for="note in study.report.notes.slice(1)" :key="note">{{ note }}</p>
    </div>
    <NDrawer :show="shown !== undefined" width="min(980px, 92vw)" @update:show="shown = undefined">
      <NDrawerContent v-if="shown" :title="shown.title" closable
        ><AnswerRows :id="scorer.runId" :filter="shown.filter"
      /></NDrawerContent>
    </NDrawer>
  </template>
</template>
