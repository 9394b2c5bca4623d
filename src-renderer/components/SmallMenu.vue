<script setup lang="ts" generic="Key extends string">
import { NButton, NDropdown, type DropdownOption } from "naive-ui";
import { computed, ref } from "vue";
import { useAttempts } from "../attempt.ts";

const {
  items,
  choose,
  text = "Export",
} = defineProps<{
  label: string;
  text?: string;
  items: Record<Key, string>;
  choose: (key: Key) => unknown;
}>();

/** While it is open, Enter chooses from the menu, and must not press the button again. */
const isOpen = ref(false);
const options = computed((): DropdownOption[] => Object.entries<string>(items).map(([key, label]) => ({ key, label })));
const { error, attempt } = useAttempts();
const select = (key: string) => void attempt(async () => choose(key as Key));
</script>

<template>
  <span class="row">
    <span v-if="error" class="small" role="alert">{{ error }}</span>
    <NDropdown
      v-model:show="isOpen"
      trigger="click"
      scrollable
      style="max-height: 320px"
      placement="bottom-end"
      :options="options"
      @select="select"
    >
      <NButton
        quaternary
        size="tiny"
        class="muted"
        aria-haspopup="menu"
        :aria-label="label"
        @keydown.enter="isOpen && $event.preventDefault()"
        >{{ text }} ▾</NButton
      >
    </NDropdown>
  </span>
</template>
