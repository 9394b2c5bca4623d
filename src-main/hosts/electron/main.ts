import { join } from "node:path";
import { app, BrowserWindow, ipcMain, protocol, session } from "electron";
import { answer } from "../../api/index.ts";
import { jobsSettled } from "../../api/jobs.ts";
import { defaultWorkspace, packageRoot } from "../../common/paths.ts";
import { pageResponse } from "../page.ts";

const SCHEME = "credence";
const PAGE = `${SCHEME}://workbench/`;

const workspace = process.env.CREDENCE_WORKSPACE ?? defaultWorkspace();
const quitting = new AbortController();

async function openWindow(): Promise<void> {
  protocol.handle(SCHEME, (request) => pageResponse(new URL(request.url).pathname));
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  session.defaultSession.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: /^(https?|wss?|file):/.test(url) }),
  );
  ipcMain.handle("call", (event, name: string, input: unknown) => {
    if (!event.senderFrame?.url.startsWith(PAGE)) throw new Error("Only the workbench may call Credence.");
    return answer(name, input, workspace, quitting.signal);
  });

  const window = new BrowserWindow({
    width: 1320,
    height: 900,
    minWidth: 760,
    webPreferences: {
      preload: join(packageRoot, "out", "preload", "preload.cjs"),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      // The spell checker downloads its dictionaries.
      spellcheck: false,
    },
  });
  window.webContents.setWindowOpenHandler(() => ({ action: "deny" }));
  window.webContents.on("will-navigate", (event) => event.preventDefault());
  await window.loadURL(PAGE);
}

protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);

app.on("window-all-closed", () => app.quit());
app.on("will-quit", (event) => {
  event.preventDefault();
  quitting.abort();
  void jobsSettled().then(() => app.exit());
});

// Not awaited at the top level: Electron is not ready until this module has finished loading.
app
  .whenReady()
  .then(openWindow)
  .catch((error: unknown) => {
    console.error(error);
    app.exit(1);
  });
