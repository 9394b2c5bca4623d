import { z } from "zod";
import { describeJobs } from "./jobs.ts";
import { handler, path, query } from "./handler.ts";

const preferences = () => import("../workflows/preferences.ts");
const cells = z.array(z.string());

/** What only the window asks for. */
export const windowHandlers = {
  /** All that the workspace holds, in one call, since the window asks again and again. */
  contents: handler({}, (_, context) =>
    query(context, import("../workflows/contents.ts"), ({ contentsOf }, workspace) => {
      const { jobs, ...rest } = contentsOf(workspace);
      return { ...rest, jobs: describeJobs(jobs) };
    }),
  ),
  "preferences.get": handler({}, async (_, { workspace }) => ({
    ...(await preferences()).readPreferences(),
    workspace,
  })),
  "preferences.theme": handler({ theme: z.enum(["system", "light", "dark"]) }, async (change) =>
    (await preferences()).changePreferences(() => change),
  ),
  "preferences.visit": handler({ route: z.string().max(10_000) }, async ({ route }, { workspace }) =>
    (await preferences()).visit(workspace, route),
  ),
  "workspaces.open": handler({ path }, async ({ path }) => {
    await (await import("../store/workspace.ts")).withWorkspace(path, () => undefined);
    return { path };
  }),
  "workspaces.demo": handler({}, async () => ({ path: await (await preferences()).demoWorkspace() })),
  "tables.text": handler(
    { head: cells.min(1), rows: z.array(cells), format: z.enum(["csv", "md", "tex"]) },
    async ({ format, ...table }) => (await import("../formats/table-text.ts")).tableText(table, format),
  ),
};
