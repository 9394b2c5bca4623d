<script setup lang="ts">
/** A table of figures, each shaded by a strength from −1 to 1 and, with `onPick`, leading to its rows. */
defineProps<{
  corner: string;
  columns: string[];
  rows: string[];
  cell: (row: number, column: number) => { text: string; strength: number };
  onPick?: (row: number, column: number) => void;
}>();

const shade = (strength: number) =>
  `color-mix(in srgb, var(${strength < 0 ? "--second" : "--accent"}) ${Math.round(40 * Math.min(1, Math.abs(strength)))}%, var(--page))`;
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
            <component
              :is="onPick ? 'button' : 'div'"
              class="cell"
              :style="{ background: shade(cell(row, column).strength) }"
              @click="onPick?.(row, column)"
            >
              {{ cell(row, column).text }}
            </component>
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
.cell {
  text-align: center;
  width: 100%;
  min-width: 56px;
  padding: 5px;
  border: 0;
  border-radius: 4px;
  color: inherit;
  font: inherit;
}
button:hover {
  cursor: pointer;
  outline: 1px solid var(--text);
}
</style>
