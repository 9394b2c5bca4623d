<script setup lang="ts">
/** A table of figures, each shaded by a strength from −1 to 1 and leading to its rows. */
defineProps<{
  corner: string;
  columns: string[];
  rows: string[];
  cell: (row: number, column: number) => { text: string; strength: number };
}>();
defineEmits<{ pick: [row: number, column: number] }>();

const shade = (strength: number) =>
  `color-mix(in srgb, var(${strength < 0 ? "--second" : "--accent"}) ${Math.round(50 * Math.min(1, Math.abs(strength)))}%, var(--page))`;
</script>

<template>
  <div class="scroller">
    <table>
      <thead>
        <tr>
          <th v-for="(name, index) in [corner, ...columns]" :key="index" scope="col" :title="name">{{ name }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(name, row) in rows" :key="row">
          <th scope="row" :title="name">{{ name }}</th>
          <td v-for="(_, column) in columns" :key="column">
            <button :style="{ background: shade(cell(row, column).strength) }" @click="$emit('pick', row, column)">
              {{ cell(row, column).text }}
            </button>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.scroller {
  max-height: 420px;
  overflow: auto;
}
table {
  width: 100%;
  border-spacing: 2px;
  font-variant-numeric: tabular-nums;
}
th {
  max-width: 140px;
  padding: 2px 8px;
  overflow: hidden;
  color: var(--muted);
  font-size: 12px;
  font-weight: 500;
  text-overflow: ellipsis;
  white-space: nowrap;
}
thead th {
  position: sticky;
  top: 0;
  background: var(--surface);
}
th:first-child {
  width: 1%;
  text-align: right;
}
td {
  padding: 0;
}
button {
  width: 100%;
  min-width: 56px;
  padding: 5px;
  border: 0;
  border-radius: 4px;
  color: inherit;
  font: inherit;
  cursor: pointer;
}
button:hover {
  outline: 1px solid var(--text);
}
</style>
