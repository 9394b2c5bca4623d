<script lang="ts">
type Draft = Required<Pick<Input<"questions.save">, "name" | "instruction" | "options">> & { version?: number };

/** Unsaved edits outlive the view, so that leaving and coming back loses none. */
const drafts = reactive(new Map<number | undefined, Draft>());
</script>

<script setup lang="ts">
import { NAlert, NButton, NFormItem, NInput } from "naive-ui";
import { computed, nextTick, reactive, ref, shallowRef, useTemplateRef } from "vue";
import { staysFor } from "../../src-shared/wording.ts";
import { openDialog } from "../actions.ts";
import { contents, refreshActivity } from "../activity.ts";
import { call, useQuery, type Input, type Output } from "../api.ts";
import { useAttempts } from "../attempt.ts";
import PanelHead from "../components/PanelHead.vue";
import ShareGrid from "../components/ShareGrid.vue";
import ViewHead from "../components/ViewHead.vue";
import MergeDialog from "../dialogs/MergeDialog.vue";
import ModelInput, { type ModelChoice } from "../dialogs/ModelInput.vue";
import { counted, percent } from "../format.ts";
import { go, useViewState } from "../route.ts";

const { id } = defineProps<{ id?: number }>();

const USUAL_INSTRUCTION = "Which label fits the text best?";

const { data: stored } = useQuery(
  "questions.show",
  () => (id === undefined ? undefined : { question: id }),
  () => contents.value?.questions.find((question) => question.id === id),
);
const rowsWith = (option: number | undefined) => stored.value?.options.find((each) => each.id === option)?.rows ?? 0;
const merging = ref<string>();
const blank = () => ({ name: "", description: "" });
const draft = computed(
  (): Draft =>
    drafts.get(id) ?? {
      version: stored.value?.version,
      name: stored.value?.name ?? "",
      instruction: stored.value?.instruction ?? (id === undefined ? USUAL_INSTRUCTION : ""),
      options: stored.value?.options.map(({ id, name, description }) => ({ id, name, description })) ?? [
        blank(),
        blank(),
      ],
    },
);
const change = (part: Partial<Draft>) => drafts.set(id, { ...draft.value, ...part });
const changeOption = (index: number, part: object) =>
  change({ options: draft.value.options.with(index, { ...draft.value.options[index], ...part }) });
const question = computed(() => ({
  instruction: draft.value.instruction.trim() || USUAL_INSTRUCTION,
  options: draft.value.options.filter(({ name }) => name.trim() !== ""),
}));
const isSaved = computed(() => id !== undefined && !drafts.has(id));

const [saving, trying] = [useAttempts(), useAttempts()];
const text = useViewState("text", "");
const teacher = ref<ModelChoice>({});
const trial = shallowRef<Output<"questions.try"> & { names: string[] }>();
const list = useTemplateRef("list");

async function addOption(): Promise<void> {
  change({ options: [...draft.value.options, blank()] });
  await nextTick();
  list.value?.lastElementChild?.querySelector("input")?.focus();
}

async function save(): Promise<void> {
  const { name, version, instruction } = draft.value;
  const { options } = question.value;
  const saved = await call("questions.save", {
    id,
    version,
    name,
    options,
    instruction: instruction.trim() || undefined,
  });
  stored.value = await call("questions.show", { question: saved.id });
  await refreshActivity();
  drafts.delete(id);
  if (id === undefined) go("questions", saved.id, { text: text.value || undefined });
}

async function tryIt(): Promise<void> {
  const asked = question.value;
  trial.value = {
    ...(await call("questions.try", { ...asked, ...teacher.value, text: text.value })),
    names: asked.options.map(({ name }) => name),
  };
}

const finding = computed(() => {
  if (!trial.value) return "";
  const { pooled, orders, names } = trial.value;
  const best = (probabilities: number[]) => probabilities.indexOf(Math.max(...probabilities));
  const agreeing = orders.filter(({ probabilities }) => best(probabilities) === best(pooled)).length;
  return `The pooled answer is “${names[best(pooled)]}”, at ${percent(Math.max(...pooled))}; ${agreeing} of ${orders.length} orders give it.`;
});

function cell(option: number, order: number) {
  const probability = (trial.value?.orders[order]?.probabilities ?? trial.value?.pooled)?.[option] ?? 0;
  return { text: percent(probability), strength: probability };
}
</script>

<template>
  <ViewHead
    :title="stored?.name ?? 'New question'"
    :facts="isSaved ? `Saved · version ${stored?.version ?? 1}` : 'Not saved yet'"
    :losses="`It leaves the list. ${staysFor('Its classes and labels stay', stored?.dependents ?? [])}`"
    :remove="id === undefined ? undefined : () => call('questions.remove', { question: id as number })"
  >
    <NButton size="small" :disabled="!isSaved" @click="openDialog('label', { question: stored?.name })"
      >Label a file with it</NButton
    >
    <NButton size="small" :disabled="!isSaved" @click="openDialog('score', { question: stored?.name })"
      >Score a table with it</NButton
    >
    <NButton size="small" type="primary" :disabled="isSaved" @click="saving.attempt(save)">Save</NButton>
  </ViewHead>
  <NAlert v-if="saving.error.value" type="error">{{ saving.error.value }}</NAlert>
  <div class="side-by-side">
    <section class="panel" aria-label="Wording">
      <NFormItem label="Name"
        ><NInput
          :value="draft.name"
          placeholder="Ticket routing"
          :input-props="{ 'aria-label': 'Name' }"
          @update:value="change({ name: $event })"
      /></NFormItem>
      <NFormItem label="Instruction">
        <NInput
          :value="draft.instruction"
          :placeholder="USUAL_INSTRUCTION"
          type="textarea"
          :autosize="{ minRows: 2 }"
          :input-props="{ 'aria-label': 'Instruction' }"
          @update:value="change({ instruction: $event })"
        />
      </NFormItem>
      <NFormItem label="Options" :show-feedback="false">
        <div ref="list" class="stack options">
          <div v-for="({ id: option, name, description }, index) in draft.options" :key="index" class="option">
            <NInput
              :value="name"
              placeholder="Name"
              :input-props="{ 'aria-label': `Option ${index + 1}` }"
              @update:value="changeOption(index, { name: $event })"
            />
            <NInput
              :value="description"
              placeholder="Description, if it needs one"
              :input-props="{ 'aria-label': `Description ${index + 1}` }"
              @update:value="changeOption(index, { description: $event })"
            />
            <NButton
              v-if="rowsWith(option) > 0"
              quaternary
              :disabled="!isSaved"
              :title="counted(rowsWith(option), 'label')"
              :aria-label="`Merge ${name}`"
              @click="merging = name"
              >Merge</NButton
            >
            <NButton
              v-else
              quaternary
              :aria-label="`Remove option ${index + 1}`"
              @click="change({ options: draft.options.toSpliced(index, 1) })"
              >✕</NButton
            >
          </div>
        </div>
      </NFormItem>
      <NButton text type="primary" style="margin-top: 12px" @click="addOption">Add an option</NButton>
      <p
        v-if="stored?.dependents.some(({ kind }) => kind === 'labelling')"
        class="small muted"
        style="margin-top: 12px"
      >
        A renamed or merged class keeps its labels, and any promise. A new class, description or instruction ends a
        promise.
      </p>
    </section>
    <section class="panel" aria-label="Try it">
      <NFormItem label="A text to try">
        <NInput
          v-model:value="text"
          type="textarea"
          :autosize="{ minRows: 4, maxRows: 10 }"
          placeholder="Type one, to see the exact prompt and the answer under each order"
          :input-props="{ 'aria-label': 'A text to try' }"
        />
      </NFormItem>
      <NFormItem label="Teacher"><ModelInput v-model="teacher" /></NFormItem>
      <div class="stack">
        <NButton
          type="primary"
          style="align-self: start"
          :loading="trying.busy.value"
          :disabled="question.options.length < 2"
          @click="trying.attempt(tryIt)"
          >Try it</NButton
        >
        <NAlert v-if="trying.error.value" type="error">{{ trying.error.value }}</NAlert>
      </div>
    </section>
  </div>
  <MergeDialog v-if="merging && stored" :question="stored" :from="merging" @close="merging = undefined" />
  <template v-if="trial">
    <p class="finding" role="status">{{ finding }}</p>
    <section class="panel stack">
      <PanelHead
        title="Probabilities under each order"
        hint="Each column is named after the option that stood first."
        :table="true"
      />
      <ShareGrid
        corner="option"
        :rows="trial.names"
        :columns="[...trial.orders.map(({ first }) => `${first} first`), 'pooled']"
        :cell="cell"
      />
    </section>
    <section class="panel stack">
      <PanelHead title="The exact prompt" hint="Under the first order." />
      <pre>{{ trial.prompt }}</pre>
    </section>
  </template>
</template>

<style scoped>
.options {
  width: 100%;
  gap: 8px;
}
.option {
  display: grid;
  grid-template-columns: 2fr 3fr 68px;
  gap: 8px;
}
</style>
