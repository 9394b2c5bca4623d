import { darkTheme, useOsTheme, type GlobalThemeOverrides } from "naive-ui";
import { computed, watchEffect } from "vue";
import { DARK, FONT, LIGHT } from "../src-shared/palette.ts";

const system = useOsTheme();

export const palette = computed(() => (system.value === "dark" ? DARK : LIGHT));
export const componentTheme = computed(() => (system.value === "dark" ? darkTheme : null));

export const componentOverrides = computed((): GlobalThemeOverrides => {
  const { accent, surface, line, hover, muted } = palette.value;
  return {
    common: {
      fontFamily: FONT,
      borderRadius: "6px",
      primaryColor: accent,
      primaryColorHover: `${accent}e0`,
      primaryColorPressed: accent,
      primaryColorSuppl: accent,
      infoColor: accent,
      cardColor: surface,
      modalColor: surface,
      dividerColor: line,
      placeholderColor: muted,
      tableHeaderColor: surface,
      tableColorHover: hover,
    },
  };
});

watchEffect(() => {
  for (const [name, colour] of Object.entries(palette.value))
    document.documentElement.style.setProperty(`--${name}`, colour);
  document.documentElement.style.fontFamily = FONT;
});
