import type { Command } from "commander";
import { subcommand, toNumber, withSession } from "../command.ts";

export function addOpenCommand(program: Command): void {
  const open = subcommand(program, "open", "open the workbench", "open --browser --port 8400")
    .option("--browser", "serve it on loopback instead of opening a desktop window")
    .option("--port <n>", "the port to serve on (default: any free one)", toNumber);

  withSession(open, async ({ context: { workspace, signal, note }, input, json, print }) => {
    const { withWorkspace } = await import("../../../store/workspace.ts");
    const { hasDisplay, runDesktop } = await import("../../electron/launch.ts");
    await withWorkspace(workspace, () => undefined);
    // Whoever asks for JSON or a port wants an address, and a desktop window has none.
    if (!input.browser && !json && input.port === undefined) {
      const obstacle = await runDesktop(workspace, signal);
      if (!obstacle) return;
      note(`The desktop window cannot open: ${obstacle}. Serving the same page on loopback instead.`);
    }
    const { serveWorkbench } = await import("../../server/loopback.ts");
    const { url, closed } = await serveWorkbench(workspace, Number(input.port ?? 0), signal);
    print({ url }, () => `The workbench is at ${url}\nPress Ctrl+C to stop.`);
    if (hasDisplay() && process.stdout.isTTY && !json) await (await import("open")).default(url).catch(() => undefined);
    await closed;
  });
}
