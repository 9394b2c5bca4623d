import { contextBridge, ipcRenderer, webUtils } from "electron";

contextBridge.exposeInMainWorld("credence", {
  call: (name: string, input: unknown, workspace: string | null) => ipcRenderer.invoke("call", name, input, workspace),
  choosePath: (kind: string, suggested: string) => ipcRenderer.invoke("choosePath", kind, suggested),
  pathOf: (file: File) => webUtils.getPathForFile(file),
  onCommand: (run: (name: string, argument?: string) => void) =>
    void ipcRenderer.on("command", (_, name: string, argument?: string) => run(name, argument)),
});
