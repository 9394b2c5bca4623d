<script setup lang="ts">
import { NButton } from "naive-ui";
import { ref } from "vue";
import { refreshActivity } from "../activity.ts";
import FormDialog from "../dialogs/FormDialog.vue";
import { go } from "../route.ts";

/** `losses` says what deleting takes with it. */
const { remove } = defineProps<{ title: string; facts: string; losses?: string; remove?: () => Promise<unknown> }>();

const confirming = ref(false);

async function confirm(): Promise<void> {
  await remove?.();
  go("home");
  await refreshActivity();
}
</script>

<template>
  <header class="row spread">
    <div>
      <h1>{{ title }}</h1>
      <p class="muted">{{ facts }}</p>
    </div>
    <div class="row">
      <slot />
      <NButton v-if="remove" size="small" @click="confirming = true">Delete</NButton>
    </div>
    <FormDialog
      v-if="confirming"
      :title="`Delete ${title}?`"
      action="Delete for good"
      is-destructive
      :submit="confirm"
      @close="confirming = false"
    >
      <p>{{ losses }}</p>
    </FormDialog>
  </header>
</template>
