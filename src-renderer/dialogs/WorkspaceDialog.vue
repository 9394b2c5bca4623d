<script setup lang="ts">
import { computed, ref } from "vue";
import { runCommand } from "../actions.ts";
import { preferences } from "../activity.ts";
import { call } from "../api.ts";
import { switchWorkspace } from "../route.ts";
import FormDialog from "./FormDialog.vue";
import PathInput from "./PathInput.vue";

defineProps<{ start: object }>();

const path = ref("");
const others = computed(() =>
  preferences.value?.recent.map(({ workspace }) => workspace).filter((other) => other !== preferences.value?.workspace),
);
const open = async () => switchWorkspace((await call("workspaces.open", { path: path.value.trim() })).path);
</script>

<template>
  <FormDialog title="Open a workspace" action="Open" :ready="path.trim() !== ''" :submit="open">
    <div class="stack">
      <p class="muted">This one is {{ preferences?.workspace }}. A file that does not exist is made.</p>
      <PathInput v-model="path" label="Workspace file" :kinds="['file', 'save']" placeholder="~/project.sqlite" />
      <nav aria-label="Recent workspaces">
        <button v-for="other in others" :key="other" type="button" class="place" @click="switchWorkspace(other)">
          {{ other }}
        </button>
        <button type="button" class="place" @click="runCommand('demo')">The demo workspace</button>
      </nav>
    </div>
  </FormDialog>
</template>
