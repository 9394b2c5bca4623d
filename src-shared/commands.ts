export type CommandName =
  | "import" | "label" | "study" | "build" | "score" | "importScores" | "importLabelling" | "question"
  | "workspace" | "demo" | "palette" | "system" | "light" | "dark"
  | "back" | "forward" | "home" | "compare" | "models" | "jobs"; // prettier-ignore

/** What the menus, the palette and the keyboard offer. `keys` goes with Ctrl, or Command on a Mac. */
export const COMMANDS: Record<CommandName, { label: string; keys?: string }> = {
  import: { label: "Import a file", keys: "I" },
  label: { label: "Label a file" },
  study: { label: "New study" },
  build: { label: "New build" },
  score: { label: "Score under several orders" },
  importScores: { label: "Import scores" },
  importLabelling: { label: "Take over a labelling" },
  question: { label: "New question" },
  workspace: { label: "Open a workspace", keys: "O" },
  demo: { label: "Open the demo workspace" },
  palette: { label: "Search commands", keys: "K" },
  system: { label: "Theme: as the system" },
  light: { label: "Theme: light" },
  dark: { label: "Theme: dark" },
  back: { label: "Back", keys: "[" },
  forward: { label: "Forward", keys: "]" },
  home: { label: "Home" },
  compare: { label: "Compare runs" },
  models: { label: "Models" },
  jobs: { label: "Jobs" },
};
