<script setup lang="ts">
import { NButton, NInput, NInputGroup } from "naive-ui";
import { useId } from "vue";
import { desktop, useQuery, type PathKind } from "../api.ts";

const { kinds = ["file"] } = defineProps<{ label: string; placeholder?: string; kinds?: PathKind[] }>();
const path = defineModel<string>({ required: true });

const BUTTONS: Record<PathKind, string> = { file: "File…", folder: "Folder…", save: "Choose…" };

const id = useId();
const { data: suggestions } = useQuery("paths.suggest", () => ({ typed: path.value }));

async function choose(kind: PathKind): Promise<void> {
  path.value = (await desktop?.choosePath(kind, path.value)) ?? path.value;
}
</script>

<template>
  <NInputGroup>
    <NInput
      v-model:value="path"
      :placeholder="placeholder ?? ''"
      :input-props="{ 'aria-label': label, spellcheck: false, list: id }"
    />
    <NButton v-for="kind in desktop ? kinds : []" :key="kind" @click="choose(kind)">{{ BUTTONS[kind] }}</NButton>
    <Teleport to="body">
      <datalist :id="id">
        <option
          v-for="suggestion in suggestions?.filter((other) => other !== path)"
          :key="suggestion"
          :value="suggestion"
        />
      </datalist>
    </Teleport>
  </NInputGroup>
</template>
