import type { MenuItemConstructorOptions } from "electron";
import { COMMANDS, type CommandName } from "../../../src-shared/commands.ts";

/** The page listens for the keys itself, in a browser too, so the menu only shows them. */
export function menuTemplate(
  send: (name: CommandName, argument?: string) => void,
  recent: string[],
  isMac: boolean,
): MenuItemConstructorOptions[] {
  const items = (...names: CommandName[]): MenuItemConstructorOptions[] =>
    names.map((name) => {
      const { label, keys } = COMMANDS[name];
      // macOS always registers an accelerator, so there the page leaves the keys to the menu.
      return {
        label,
        accelerator: keys && `CommandOrControl+${keys}`,
        registerAccelerator: false,
        click: () => send(name),
      };
    });
  const line = { type: "separator" } as const;
  const recents = recent.map((path) => ({ label: path.replaceAll("&", "&&"), click: () => send("workspace", path) }));
  return [
    ...(isMac ? [{ role: "appMenu" } as const] : []),
    {
      label: "File",
      submenu: [
        ...items("import", "label", "study", "build", "score", "importScores", "importLabelling", "question"),
        line,
        ...items("workspace", "demo"),
        { label: "Open recent", submenu: recents, enabled: recents.length > 0 },
        line,
        { role: isMac ? "close" : "quit" },
      ],
    },
    { role: "editMenu" },
    {
      label: "View",
      submenu: [
        ...items("palette", "system", "light", "dark"),
        line,
        { role: "resetZoom" },
        { role: "zoomIn" },
        { role: "zoomOut" },
        { role: "togglefullscreen" },
      ],
    },
    { label: "Go", submenu: items("back", "forward", "home", "compare", "models", "jobs") },
    { role: "windowMenu" },
  ];
}
