<script setup lang="ts">
import { NAlert, NButton, NRadioButton, NRadioGroup, NSpin } from "naive-ui";
import { computed, ref, shallowRef } from "vue";
import { contents } from "../activity.ts";
import { call, useQuery, type Input } from "../api.ts";
import AnswerRows from "../components/AnswerRows.vue";
import CommandBox from "../components/CommandBox.vue";
import DecisionBar from "../components/DecisionBar.vue";
import NotLoaded from "../components/NotLoaded.vue";
import PanelHead from "../components/PanelHead.vue";
import ReportPanel from "../components/ReportPanel.vue";
import ReviewCard from "../components/ReviewCard.vue";
import RowsDrawer from "../components/RowsDrawer.vue";
import ViewHead from "../components/ViewHead.vue";
import SaveDialog from "../dialogs/SaveDialog.vue";
import { count } from "../format.ts";
import { useReview, type Mode } from "../review.ts";

const { id } = defineProps<{ id: number }>();

const MODES: Record<Mode, string> = {
  both: "Train and check",
  train: "Train",
  check: "Check",
  review: "Review the rest",
};

const { data: labelling, error: loadError } = useQuery(
  "labellings.show",
  () => ({ id }),
  () => contents.value?.labellings.find((entry) => entry.id === id)?.version,
);
const mode = ref<Mode>();
const { turn, learning, error, answer, undo, advance, checkMore } = useReview(id, mode);
const saving = ref<"table" | "policy">();
const saved = ref<string>();

const stem = computed(() => labelling.value?.name.replace(/\.\w+$/, "") ?? "");
/** Beside the user's file, unless it came from a dataset. */
const exportPath = computed(() => {
  const origin = labelling.value?.origin ?? "";
  return /\.files[\\/]|^demo/.test(origin) ? `~/${stem.value}-labelled.csv` : origin.replace(/(\.\w+)$/, "-labelled$1");
});
const shown = shallowRef<{ title: string; labelled: Omit<Input<"labellings.rows">, "id" | "page"> }>();

function showClass(row: number): void {
  const label = labelling.value?.report.tables[0].rows[row][0];
  shown.value = { title: `Labelled or guessed as ${label}`, labelled: { label } };
}

const progress = computed(() => {
  const next = labelling.value?.nextLook;
  return next && turn.value ? `${count(turn.value.waiting.check)} check texts until the next look` : "";
});

/** A label that was just made up is offered before the next fit has seen it. */
const used = ref(new Set<string>());
const classes = computed(() => [...new Set([...(labelling.value?.classes ?? []), ...used.value])]);

function give(label: string): Promise<void> {
  if (label !== "?") used.value.add(label);
  return answer(label);
}

async function save(what: "out" | "savePolicy", value: string): Promise<void> {
  await advance({ [what]: value });
  saved.value = what === "out" ? `Wrote ${value}.` : `Saved the policy ${value}.`;
}
</script>

<template>
  <NotLoaded v-if="!labelling" :error="loadError" />
  <template v-else>
    <ViewHead
      :title="labelling.name"
      :facts="`Labelling ${id} · ${count(labelling.rows)} rows · ${labelling.classes.length} classes`"
      losses="Its draw, its promise and the labels given in this window go; export the table first to keep those. Your file and any saved policy stay."
      :remove="() => call('labellings.remove', { id })"
    >
      <NButton size="small" @click="saving = 'policy'">Save as a policy</NButton>
      <NButton size="small" @click="saving = 'table'">Export the table</NButton>
    </ViewHead>
    <NAlert v-if="saved" type="success" closable @close="saved = undefined">{{ saved }}</NAlert>
    <DecisionBar
      :labelling="labelling"
      @pick="(decision) => (shown = { title: `Rows marked ${decision}`, labelled: { decision } })"
    />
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
            :takes-new-labels="labelling.takesNewLabels"
            @answer="give"
            @undo="undo"
          />
          <div v-else class="row idle">
            <template v-if="learning"><NSpin size="small" />Choosing the next rows…</template>
            <template v-else>No row of this kind is waiting.</template>
          </div>
          <div class="row spread small muted">
            <div class="row">
              <kbd>↑</kbd><kbd>↓</kbd><kbd>Enter</kbd> answer
              <NButton text size="tiny" :disabled="!turn.row" @click="answer('?')"><kbd>?</kbd>&nbsp;unsure</NButton>
              <NButton text size="tiny" :disabled="!turn.canUndo" @click="undo"><kbd>Ctrl Z</kbd>&nbsp;undo</NButton>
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
                >Plan another look</NButton
              >
            </div>
          </div>
        </template>
      </section>
    </div>
    <ReportPanel :table="labelling.report.tables[0]" @rows="showClass" />
    <ReportPanel v-for="table in labelling.report.tables.slice(1)" :key="table.title" :table="table" />
    <CommandBox :commands="[[['labellings', 'export', id], { out: exportPath }]]" />
    <RowsDrawer :title="shown?.title" @close="shown = undefined"
      ><AnswerRows :id="id" :labelled="shown?.labelled"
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
      Your rows, with the labels given here, and predicted, confidence and decision. The extension picks the format.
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
