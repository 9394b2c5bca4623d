// The series colours are Okabe and Ito's, which stay apart for colour-blind readers.
export const LIGHT = {
  page: "#f6f7f9",
  surface: "#ffffff",
  text: "#1b2028",
  muted: "#5b6472",
  line: "#e2e5ea",
  hover: "#eef1f5",
  accent: "#0b6bb0",
  second: "#c96a00",
  third: "#00815f",
  fourth: "#b0508c",
  warning: "#8a5000",
  danger: "#b3261e",
};

export type Palette = typeof LIGHT;

export const DARK: Palette = {
  page: "#121418",
  surface: "#1b1e24",
  text: "#e7eaef",
  muted: "#9ba4b3",
  line: "#2f343d",
  hover: "#262b33",
  accent: "#56b4e9",
  second: "#f0a830",
  third: "#2cc99c",
  fourth: "#e39ac6",
  warning: "#f0b95a",
  danger: "#f2a09a",
};

export const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", sans-serif';
