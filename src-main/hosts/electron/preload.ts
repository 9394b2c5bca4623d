import { contextBridge, ipcRenderer } from "electron";

contextBridge.exposeInMainWorld("credence", {
  call: (name: string, input: unknown) => ipcRenderer.invoke("call", name, input),
});
