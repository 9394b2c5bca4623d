<script setup lang="ts">
import { NModal } from "naive-ui";
import { computed, ref, watch } from "vue";
import { COMMANDS, type CommandName } from "../../src-shared/commands.ts";
import { isMac, runCommand } from "../actions.ts";
import ChoiceList from "../components/ChoiceList.vue";
import { go } from "../route.ts";
import { lists } from "./lists.ts";

defineOptions({ inheritAttrs: false });
const emit = defineEmits<{ close: [] }>();

const search = ref("");
const active = ref(0);
watch(search, () => (active.value = 0));

const items = computed(() => {
  const commands = Object.entries(COMMANDS)
    .filter(([name]) => name !== "palette")
    .map(([name, { label, keys }]) => ({
      label,
      hint: keys ? `${isMac ? "⌘" : "Ctrl"} ${keys}` : "",
      run: () => void runCommand(name as CommandName),
    }));
  const places = lists.value.flatMap(({ page, title, entries }) =>
    entries.map(({ id, name }) => ({ label: name, hint: title, run: () => go(page, id) })),
  );
  const words = search.value.toLowerCase().split(" ");
  return [...commands, ...places].filter(({ label, hint }) =>
    words.every((word) => `${label} ${hint}`.toLowerCase().includes(word)),
  );
});

function choose({ run }: { run: () => void }): void {
  emit("close");
  run();
}
</script>

<template>
  <NModal
    show
    preset="card"
    :closable="false"
    aria-label="Commands"
    style="width: 560px; margin-top: 14vh"
    @update:show="emit('close')"
  >
    <ChoiceList
      v-slot="{ item }"
      v-model:search="search"
      v-model:active="active"
      :items="items"
      label="Command"
      placeholder="Type a command, or a name"
      :height="340"
      @choose="choose"
    >
      <span>{{ item.label }}</span>
      <span class="small muted">{{ item.hint }}</span>
    </ChoiceList>
  </NModal>
</template>
