import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { app, ipcMain, Menu, protocol, session, type IpcMainInvokeEvent } from "electron";
import { answer } from "../../api/index.ts";
import { jobsSettled } from "../../api/jobs.ts";
import { dataFolder, defaultWorkspace } from "../../common/paths.ts";
import { readPreferences } from "../../workflows/preferences.ts";
import { pageResponse } from "../page.ts";
import { menuTemplate } from "./menu.ts";
import { choosePath, createWindow, PAGE } from "./window.ts";

const SCHEME = new URL(PAGE).protocol.slice(0, -1);

const named = process.env.CREDENCE_WORKSPACE;
const workspace = named ?? readPreferences().recent.at(0)?.workspace ?? defaultWorkspace();
const quitting = new AbortController();
let saving = Promise.resolve();

function checkSender({ senderFrame }: IpcMainInvokeEvent): void {
  if (!senderFrame?.url.startsWith(PAGE)) throw new Error("Only the workbench may call Credence.");
}

async function openWindow(): Promise<void> {
  protocol.handle(SCHEME, (request) => pageResponse(new URL(request.url).pathname));
  session.defaultSession.setPermissionRequestHandler((_contents, permission, decide) =>
    decide(permission === "clipboard-sanitized-write"),
  );
  session.defaultSession.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: /^(https?|wss?|file):/.test(url) }),
  );

  const window = createWindow((saved) => void (saving = saved));
  const send = (name: string, argument?: string) => window.webContents.send("command", name, argument);
  ipcMain.handle("call", (event, name: string, input: unknown, chosen: string | null) => {
    checkSender(event);
    return answer(name, input, chosen ?? workspace, quitting.signal);
  });
  ipcMain.handle("choosePath", (event, kind: string, suggested: string) => {
    checkSender(event);
    return choosePath(window, kind, suggested);
  });
  // Each change of workspace loads the page again, and may have changed the recent ones.
  window.webContents.on("did-finish-load", () => {
    const recent = readPreferences().recent.map((each) => each.workspace);
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(send, recent, process.platform === "darwin")));
  });
  app.on("second-instance", (_event, _argv, _folder, data) => {
    if (window.isMinimized()) window.restore();
    window.focus();
    const wanted = (data as { named?: string }).named;
    if (wanted) send("workspace", wanted);
  });
  await window.loadURL(PAGE);
}

// The lock lies in this folder, so there is one instance for each data folder.
const profile = join(dataFolder(), "electron");
mkdirSync(profile, { recursive: true });
app.setPath("userData", profile);
protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);

app.on("window-all-closed", () => app.quit());
app.on("will-quit", (event) => {
  event.preventDefault();
  quitting.abort();
  void Promise.allSettled([jobsSettled(), saving]).then(() => app.exit());
});

if (app.requestSingleInstanceLock({ named })) {
  // Not awaited at the top level: Electron is not ready until this module has finished loading.
  app
    .whenReady()
    .then(openWindow)
    .catch((error: unknown) => {
      console.error(error);
      app.exit(1);
    });
} else app.quit();
