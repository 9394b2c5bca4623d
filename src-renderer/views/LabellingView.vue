<script setup lang="ts">
import { NAlert, NButton, NRadioButton, NRadioGroup, NSpin } from "naive-ui";
import { computed, ref, shallowRef, watchEffect } from "vue";
import { arrival, contents, refreshActivity } from "../activity.ts";
import { call, useQuery, type Input } from "../api.ts";
import { isSingle } from "../attempt.ts";
import CommandBox from "../components/CommandBox.vue";
import DecisionBar from "../components/DecisionBar.vue";
import LabellingRows from "../components/LabellingRows.vue";
import NotLoaded from "../components/NotLoaded.vue";
import PanelHead from "../components/PanelHead.vue";
import ReportPanel from "../components/ReportPanel.vue";
import ReviewCard from "../components/ReviewCard.vue";
import RowsDrawer from "../components/RowsDrawer.vue";
import ViewHead from "../components/ViewHead.vue";
import SaveDialog from "../dialogs/SaveDialog.vue";
import { count, counted } from "../format.ts";
import { useReview, type Mode } from "../review.ts";
import { go } from "../route.ts";

const { id } = defineProps<{ id: number }>();

const MODES: Record<Mode, string> = {
  both: "Train and check",
  train: "Train",
  check: "Check",
  review: "Review the rest",
};

const version = computed(() => contents.value?.labellings.find((entry) => entry.id === id)?.version);
const { data: labelling, error: loadError } = useQuery(
  "labellings.show",
  () => ({ id }),
  () => version.value,
);
const mode = ref<Mode>();
const { turn, learning, error, notice, answer, undo, advance, refit, checkMore } = useReview(id, mode);
const saving = ref<"table" | "policy" | "pack">();
const saved = ref<string>();
watchEffect(() => {
  if (arrival.value?.id === id) [saved.value, arrival.value] = [arrival.value.notes.join(" "), undefined];
});

const stem = computed(() => labelling.value?.name.replace(/\.\w+$/, "") ?? "");
/** Beside the user's file, unless it came from a dataset. */
const exportPath = computed(() => {
  const origin = labelling.value?.origin ?? "";
  return /^(dataset:|demo)/.test(origin) ? `~/${stem.value}-labelled.csv` : origin.replace(/(\.\w+)$/, "-labelled$1");
});
const shown = shallowRef<{ title: string; filter: Omit<Input<"labellings.rows">, "id" | "page"> }>();

function showClass(row: number): void {
  const label = labelling.value?.report.tables[0].rows[row][0];
  shown.value = { title: `Labelled or guessed as ${label}`, filter: { label } };
}

const progress = computed(() => {
  const next = labelling.value?.nextLook;
  return next && turn.value ? `${count(turn.value.waiting.check)} check texts until the next test` : "";
});

/** A label that was just made up is offered before the next fit has seen it. */
const used = ref(new Set<string>());
const classes = computed(() => [...new Set([...(labelling.value?.classes ?? []), ...used.value])]);

function give(label: string, isNew = false): Promise<void> {
  if (isNew) used.value.add(label);
  return answer(label, isNew);
}

async function reopenUnsure(): Promise<void> {
  const { rows } = await call("labellings.reopen", { id });
  saved.value = `Reopened ${counted(rows, "row")}.`;
  await refit();
}

async function openDataset(): Promise<void> {
  const { datasetId, questionId } = labelling.value as NonNullable<typeof labelling.value>;
  await call("datasets.question", { id: datasetId, questionId });
  await refreshActivity();
  go("datasets", datasetId);
}

const isListed = (list: "datasets" | "questions", own: number) =>
  contents.value?.[list].some((entry) => entry.id === own);

async function restoreQuestion(): Promise<void> {
  await call("questions.restore", { question: labelling.value?.questionId ?? 0 }).catch(
    (failure: Error) => (saved.value = failure.message),
  );
  await refreshActivity();
}

async function pack(out: string): Promise<void> {
  saved.value = `Wrote ${(await call("labellings.pack", { id, out })).out}.`;
}

async function save(what: "out" | "savePolicy", value: string): Promise<void> {
  const { notes } = await advance({ [what]: value });
  saved.value = what === "out" ? `Wrote ${value}.` : notes.join(" ");
}
</script>

<template>
  <NotLoaded v-if="!labelling" :error="loadError" />
  <template v-else>
    <ViewHead
      :title="labelling.name"
      :facts="`Labelling ${id} · ${labelling.question} · ${count(labelling.rows)} rows · ${labelling.classes.length} classes`"
      losses="Its sample, its promise and its record of the δ spent go. Its labels stay with its dataset, unless that has been deleted too. Your file and any saved policy stay."
      :remove="() => call('labellings.remove', { id })"
    >
      <NButton v-if="isListed('datasets', labelling.datasetId)" size="small" @click="openDataset">Dataset</NButton>
      <NButton
        v-if="isListed('questions', labelling.questionId)"
        size="small"
        @click="go('questions', labelling.questionId)"
        >Edit the classes</NButton
      >
      <NButton v-else size="small" @click="restoreQuestion">Restore its question</NButton>
      <NButton size="small" @click="saving = 'pack'">Hand over</NButton>
      <NButton size="small" @click="saving = 'policy'">Save as a policy</NButton>
      <NButton size="small" @click="saving = 'table'">Export the table</NButton>
    </ViewHead>
    <NAlert v-if="saved" type="info" closable @close="saved = undefined">{{ saved }}</NAlert>
    <DecisionBar
      :labelling="labelling"
      @pick="(decision) => (shown = { title: `Rows marked ${decision}`, filter: { decision } })"
    />
    <div v-if="(labelling.isBehind && !mode) || labelling.unsure > 0" class="row controls muted">
      <span v-if="labelling.isBehind && !mode">
        Labels or classes have changed since the last fit.
        <NButton text type="primary" :loading="learning" @click="refit">Fit and test again</NButton>
      </span>
      <span v-if="labelling.unsure > 0">
        {{ counted(labelling.unsure, "row") }} marked unsure.
        <NButton text type="primary" @click="shown = { title: 'Rows marked unsure', filter: { label: '?' } }"
          >Show them</NButton
        >
        ·
        <NButton text type="primary" @click="reopenUnsure">Ask about them again</NButton>
      </span>
    </div>
    <div class="stack" :class="{ reviewing: mode }">
      <section class="panel stack promise" aria-label="Promise">
        <p class="finding">{{ labelling.report.findings[0] }}</p>
        <p v-for="finding in labelling.report.findings.slice(1)" :key="finding">{{ finding }}</p>
        <p class="small muted">{{ labelling.report.notes.join(" ") }}</p>
      </section>
      <section class="panel stack" aria-label="Review">
        <PanelHead title="Label rows" hint="Credence picks them, and saves every answer at once.">
          <div v-if="mode" class="row">
            <NRadioGroup v-model:value="mode" size="small">
              <NRadioButton v-for="(name, value) in MODES" :key="value" :value="value">{{ name }}</NRadioButton>
            </NRadioGroup>
            <NButton size="small" @click="mode = undefined">Stop</NButton>
          </div>
          <NButton
            v-else
            type="primary"
            @click="mode = labelling.nextLook ? 'both' : labelling.certified ? 'review' : 'train'"
            >Start reviewing</NButton
          >
        </PanelHead>
        <NAlert v-if="error" type="error">{{ error }}</NAlert>
        <template v-if="mode && turn">
          <ReviewCard
            v-if="turn.row"
            :row="turn.row"
            :classes="classes"
            :none="labelling.none"
            :is-new-class-costly="labelling.certified && !labelling.takesNewLabels"
            @answer="give"
            @undo="undo"
          />
          <div v-else class="row idle">
            <template v-if="learning"><NSpin size="small" />Choosing the next rows…</template>
            <template v-else>No row of this kind is waiting.</template>
          </div>
          <NAlert v-if="notice" type="info" closable @close="notice = undefined">{{ notice }}</NAlert>
          <div class="row spread small muted">
            <div class="row">
              <kbd>↑</kbd><kbd>↓</kbd><kbd>Enter</kbd> answer
              <NButton text size="tiny" :disabled="!turn.row" @click="isSingle($event) && answer('?')"
                ><kbd>?</kbd>&nbsp;unsure</NButton
              >
              <NButton text size="tiny" :disabled="!turn.lastLabel" @click="isSingle($event) && undo()"
                ><kbd>Ctrl Z</kbd>&nbsp;undo</NButton
              >
            </div>
            <div class="row">
              <span v-if="learning">Learning from your answers…</span>
              <span>{{ progress }}</span>
              <NButton
                v-if="!labelling.nextLook && labelling.looks > 0 && labelling.review > 0"
                text
                type="primary"
                size="tiny"
                @click="checkMore"
                >Plan a larger test</NButton
              >
            </div>
          </div>
        </template>
      </section>
    </div>
    <ReportPanel :table="labelling.report.tables[0]" @rows="showClass" />
    <ReportPanel
      v-for="table in labelling.report.tables.slice(1)"
      :key="table.title"
      :table="table"
      @rows="shown = { title: `Row ${table.rows[$event][0]}`, filter: { position: Number(table.rows[$event][0]) - 1 } }"
    />
    <CommandBox :commands="[[['labellings', 'export', id], { out: exportPath }]]" />
    <RowsDrawer :title="shown?.title" @close="shown = undefined"
      ><LabellingRows v-if="shown" :labelling="labelling" :filter="shown.filter" :version="version"
    /></RowsDrawer>
    <SaveDialog
      v-if="saving === 'table'"
      title="Export the table"
      label="File"
      is-path
      :suggested="exportPath"
      :save="(value) => save('out', value)"
      @close="saving = undefined"
    >
      Your rows, with the labels given here, and predicted, confidence, decision and credence_id. The extension picks
      the format. Anyone can fill in its column "{{ labelling.labelColumn }}", and "Label a file" takes it back.
    </SaveDialog>
    <SaveDialog
      v-if="saving === 'pack'"
      title="Hand over"
      label="File"
      is-path
      :suggested="`~/${stem}.credence`"
      :save="pack"
      @close="saving = undefined"
    >
      One file with the table, its labels, its sample and its promise, and the texts that other files have labelled for
      this question. Open it on another machine with "Take over a labelling".
    </SaveDialog>
    <SaveDialog
      v-if="saving === 'policy'"
      title="Save as a policy"
      label="Name"
      :suggested="stem"
      :save="(value) => save('savePolicy', value)"
      @close="saving = undefined"
    >
      A policy labels other files as this one is labelled now. Each of them gets a promise only from its own check rows.
    </SaveDialog>
  </template>
</template>

<style scoped>
.idle {
  justify-content: center;
  height: 280px;
}
.promise {
  gap: 8px;
}
/* Its height changes as the labels come, which must not move the text under review. */
.reviewing .promise {
  order: 1;
}
</style>
