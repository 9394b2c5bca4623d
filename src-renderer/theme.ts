import { darkTheme, useOsTheme, type GlobalThemeOverrides } from "naive-ui";
import { computed, watchEffect } from "vue";

// The series colours are Okabe and Ito's, which stay apart for colour-blind readers.
const LIGHT = {
  page: "#f6f7f9",
  surface: "#ffffff",
  text: "#1b2028",
  muted: "#5b6472",
  line: "#e2e5ea",
  hover: "#eef1f5",
  accent: "#0b6bb0",
  second: "#c96a00",
  third: "#00815f",
  warning: "#9a5b00",
};

const DARK: typeof LIGHT = {
  page: "#121418",
  surface: "#1b1e24",
  text: "#e7eaef",
  muted: "#9ba4b3",
  line: "#2f343d",
  hover: "#262b33",
  accent: "#56b4e9",
  second: "#f0a830",
  third: "#2cc99c",
  warning: "#f0b95a",
};

export const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", sans-serif';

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
