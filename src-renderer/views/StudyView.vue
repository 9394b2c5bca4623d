<script setup lang="ts">
import { NAlert, NButton } from "naive-ui";
import { computed, shallowRef } from "vue";
import { confidenceOption, curveOption } from "../../src-shared/worth-charts.ts";
import { call, useQuery, type Input } from "../api.ts";
import { useAttempts } from "../attempt.ts";
import BaseChart from "../charts/BaseChart.vue";
import AnswerRows from "../components/AnswerRows.vue";
import ChoiceField from "../components/ChoiceField.vue";
import CommandBox from "../components/CommandBox.vue";
import NotLoaded from "../components/NotLoaded.vue";
import PanelHead from "../components/PanelHead.vue";
import ReportPanel from "../components/ReportPanel.vue";
import RowsDrawer from "../components/RowsDrawer.vue";
import ViewHead from "../components/ViewHead.vue";
import { download } from "../download.ts";
import { useViewState } from "../route.ts";
import { palette } from "../theme.ts";

const { id } = defineProps<{ id: number }>();

const { data: study, error } = useQuery("studies.show", () => ({ id }));
const scorers = computed(() => (study.value ? [...study.value.models, study.value.fullClassifier] : []));
const chosen = useViewState("scorer", 0);
const scorer = computed(() => scorers.value[chosen.value]);
const shown = shallowRef<{ title: string; runId?: number; filter: Input<"answers.rows">["filter"] }>();
const { error: exportError, attempt } = useAttempts();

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

/** The curve's first two series are its band. */
function showPoint(size: number, series: number): void {
  if (series !== 2 || !study.value) return;
  const title = `Wrong with ${study.value.classifiers[size].labelsPerClass} labels per class, in the first draw`;
  shown.value = {
    title,
    runId: study.value.fullClassifier.runId,
    filter: { isWrong: true, classifier: { studyId: id, size } },
  };
}

async function save(format: "md" | "html"): Promise<void> {
  download(`${study.value?.name}-worth.${format}`, await call("studies.document", { id, format }));
}
</script>

<template>
  <NotLoaded v-if="!study" :error="error" />
  <template v-else>
    <ViewHead
      :title="study.report.title"
      :facts="`Study ${id} · ${study.report.notes[0]}`"
      losses="Its figures go. Its runs and embeddings stay, so it is quick to repeat."
      :remove="() => call('studies.remove', { id })"
    >
      <NButton size="small" @click="attempt(() => save('md'))">Export Markdown</NButton>
      <NButton size="small" @click="attempt(() => save('html'))">Export HTML</NButton>
    </ViewHead>
    <NAlert v-if="exportError" type="error">{{ exportError }}</NAlert>
    <div class="finding">
      <p v-for="finding in study.report.findings" :key="finding">{{ finding }}</p>
    </div>
    <section class="panel stack">
      <PanelHead
        title="Accuracy against labels per class"
        hint="The band is one standard deviation over the draws. Click a point for the rows that it gets wrong."
      />
      <BaseChart
        :option="curveOption(study, palette)"
        label="Accuracy against labels per class"
        :height="320"
        @pick="showPoint"
      />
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
    <CommandBox :commands="[[['worth'], study.settings]]" />
    <RowsDrawer :title="shown?.title" @close="shown = undefined"
      ><AnswerRows :id="shown?.runId ?? scorer.runId" :filter="shown?.filter"
    /></RowsDrawer>
  </template>
</template>
