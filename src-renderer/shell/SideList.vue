<script setup lang="ts">
import { NButton } from "naive-ui";
import { computed } from "vue";
import { COMMANDS } from "../../src-shared/commands.ts";
import { runCommand } from "../actions.ts";
import { addressOf, route } from "../route.ts";
import type { List } from "./lists.ts";

const { list } = defineProps<{ list: List }>();

const isOpen = (id: number) => route.value.page === list.page && route.value.id === id;
const entries = computed(() => list.entries.filter(({ id, isMinor }) => !isMinor || isOpen(id)));
</script>

<template>
  <nav :aria-label="list.title">
    <div class="row spread head">
      <h2 class="small muted">{{ list.title }}</h2>
      <NButton
        quaternary
        size="tiny"
        :aria-label="COMMANDS[list.command].label"
        :title="COMMANDS[list.command].label"
        @click="runCommand(list.command)"
        ><span style="font-size: 18px">+</span></NButton
      >
    </div>
    <a
      v-for="{ id, name, detail } in entries"
      :key="id"
      class="place"
      :href="addressOf(list.page, id)"
      :aria-current="isOpen(id) && 'page'"
      :title="name"
    >
      <span>{{ name }}</span>
      <span class="small muted">{{ detail }}</span>
    </a>
  </nav>
</template>

<style scoped>
.head {
  padding-left: 8px;
}
span {
  display: block;
  overflow: hidden;
  line-height: 1.35;
  text-overflow: ellipsis;
  white-space: nowrap;
}
</style>
