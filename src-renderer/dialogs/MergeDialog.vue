<script setup lang="ts">
import { NFormItem } from "naive-ui";
import { ref } from "vue";
import { refreshActivity } from "../activity.ts";
import { call, type Output } from "../api.ts";
import PickOne from "../components/PickOne.vue";
import { counted } from "../format.ts";
import FormDialog from "./FormDialog.vue";

const { question, from } = defineProps<{ question: Output<"questions.show">; from: string }>();

const others = question.options.filter(({ name }) => name !== from).map(({ name }): [string, string] => [name, name]);
const rows = question.options.find(({ name }) => name === from)?.rows ?? 0;
const into = ref("");

const merge = () => call("questions.merge", { question: question.id, from, into: into.value }).then(refreshActivity);
</script>

<template>
  <FormDialog :title="`Merge ${from}`" action="Merge" :width="460" :ready="into !== ''" :submit="merge">
    <NFormItem :label="`Its ${counted(rows, 'label')} will count as`" :show-feedback="false">
      <PickOne v-model="into" label="Merge into" :options="[['', 'Choose a class'], ...others]" />
    </NFormItem>
  </FormDialog>
</template>
