import { darkTheme, useOsTheme, type GlobalThemeOverrides } from "naive-ui";
import { computed, ref, watchEffect } from "vue";
import { DARK, FONT, LIGHT } from "../src-shared/palette.ts";

const system = useOsTheme();

export const theme = ref<"system" | "light" | "dark">("system");
const isDark = computed(() => (theme.value === "system" ? system.value : theme.value) === "dark");

export const palette = computed(() => (isDark.value ? DARK : LIGHT));
export const componentTheme = computed(() => (isDark.value ? darkTheme : null));

export const componentOverrides = computed((): GlobalThemeOverrides => {
  const { accent, surface, line, hover, muted, warning, danger } = palette.value;
  return {
    common: {
      fontFamily: FONT,
      borderRadius: "6px",
      primaryColor: accent,
      primaryColorHover: `${accent}e0`,
      primaryColorPressed: accent,
      primaryColorSuppl: accent,
      infoColor: accent,
      warningColor: warning,
      errorColor: danger,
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
  document.documentElement.style.colorScheme = isDark.value ? "dark" : "light";
});
