<script setup lang="ts">
import { NButton } from "naive-ui";
import { computed } from "vue";
import { COMMANDS } from "../../src-shared/commands.ts";
import { isMac, runCommand } from "../actions.ts";
import { jobs, preferences } from "../activity.ts";
import { lastPart } from "../format.ts";
import { addressOf, route } from "../route.ts";
import { lists } from "./lists.ts";
import SideList from "./SideList.vue";

const unfinished = computed(() => jobs.value.filter(({ state }) => state !== "done" && state !== "failed").length);
</script>

<template>
  <aside>
    <div class="row spread">
      <a class="row brand" :href="addressOf('home')"
        ><img src="../../resources/icon.svg" alt="" width="24" height="24" />Credence</a
      >
      <div>
        <NButton quaternary size="small" aria-label="Back" @click="runCommand('back')">←</NButton>
        <NButton quaternary size="small" aria-label="Forward" @click="runCommand('forward')">→</NButton>
      </div>
    </div>
    <button class="search row spread muted" @click="runCommand('palette')">
      Search commands<kbd>{{ isMac ? "⌘" : "Ctrl" }} K</kbd>
    </button>
    <div class="lists stack"><SideList v-for="list in lists" :key="list.page" :list="list" /></div>
    <nav aria-label="Tools">
      <a
        v-for="page in ['compare', 'models', 'jobs'] as const"
        :key="page"
        class="place row spread"
        :href="addressOf(page)"
        :aria-current="route.page === page && 'page'"
      >
        {{ COMMANDS[page].label }}
        <span v-if="page === 'jobs' && unfinished > 0" class="small muted">{{ unfinished }} unfinished</span>
      </a>
      <button class="place small muted" :title="preferences?.workspace" @click="runCommand('workspace')">
        Workspace: {{ lastPart(preferences?.workspace ?? "") }}
      </button>
    </nav>
  </aside>
</template>

<style scoped>
aside {
  display: flex;
  flex-direction: column;
  gap: 12px;
  min-height: 0;
  padding: 14px 12px 8px;
  border-right: 1px solid var(--line);
  background: var(--surface);
}
.brand {
  padding: 0 6px;
  color: inherit;
  font-size: 17px;
  font-weight: 600;
  text-decoration: none;
}
.search {
  padding: 6px 8px;
  border: 1px solid var(--line);
  border-radius: 6px;
  background: var(--page);
  font: inherit;
  cursor: pointer;
}
.lists {
  flex: 1;
  gap: 12px;
  overflow-y: auto;
}
aside > nav {
  padding-top: 8px;
  border-top: 1px solid var(--line);
}
button.place {
  overflow: hidden;
  color: var(--muted);
  font-size: 12px;
  text-overflow: ellipsis;
  white-space: nowrap;
}
</style>
