import { join } from "node:path";
import { BrowserWindow, dialog, screen } from "electron";
import { packageRoot, userPath } from "../../common/paths.ts";
import { changePreferences, readPreferences } from "../../workflows/preferences.ts";

export const PAGE = "credence://workbench/";

/** Where it was last time, unless that screen is gone. */
function placeOf(saved: ReturnType<typeof readPreferences>["window"]) {
  if (!saved) return { width: 1320, height: 900 };
  const { x, y, width, height } = saved;
  const area = screen.getDisplayMatching({ x, y, width, height }).workArea;
  const isOnScreen = x < area.x + area.width && x + width > area.x && y < area.y + area.height && y + height > area.y;
  return isOnScreen ? { x, y, width, height } : { width, height };
}

export function createWindow(onSaving: (saved: Promise<void>) => void): BrowserWindow {
  const { window: saved } = readPreferences();
  const window = new BrowserWindow({
    ...placeOf(saved),
    minWidth: 860,
    webPreferences: {
      preload: join(packageRoot, "out", "preload", "preload.cjs"),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      // The spell checker downloads its dictionaries.
      spellcheck: false,
    },
  });
  if (saved?.maximized) window.maximize();
  window.on("close", () => {
    const place = { ...window.getNormalBounds(), maximized: window.isMaximized() };
    onSaving(changePreferences(() => ({ window: place })));
  });
  window.webContents.setWindowOpenHandler(() => ({ action: "deny" }));
  // The page loads itself again to change workspace, and goes nowhere else.
  window.webContents.on("will-navigate", (event) => event.url.startsWith(PAGE) || event.preventDefault());
  return window;
}

export async function choosePath(window: BrowserWindow, kind: string, suggested: string): Promise<string | undefined> {
  const defaultPath = suggested ? userPath(suggested) : undefined;
  if (kind === "save") return (await dialog.showSaveDialog(window, { defaultPath })).filePath || undefined;
  // Windows and Linux cannot offer files and folders in one dialog.
  const properties = [kind === "folder" ? "openDirectory" : "openFile", "createDirectory"] as const;
  return (await dialog.showOpenDialog(window, { defaultPath, properties: [...properties] })).filePaths.at(0);
}
