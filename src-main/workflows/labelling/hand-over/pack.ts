import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../../../common/errors.ts";
import { counted } from "../../../../src-shared/wording.ts";
import { checkIsNew, writeWhole } from "../../../formats/whole-files.ts";
import { allLabellings } from "../../../store/labellings.ts";
import { withWorkspace } from "../../../store/workspace.ts";
import { copyLabelling } from "./copy.ts";

/** The file is a workspace with this labelling alone, so every later Credence can open it. */
export async function packLabelling({
  workspace,
  id,
  out,
}: {
  workspace: string;
  id: number;
  out: string;
}): Promise<{ out: string }> {
  checkIsNew(out);
  await withWorkspace(workspace, (from) =>
    writeWhole([[out, (draft) => withWorkspace(draft, (to) => void copyLabelling(from, id, to))]]),
  );
  return { out };
}

export async function importLabelling({
  workspace,
  file,
}: {
  workspace: string;
  file: string;
}): Promise<{ labellingId: number; name: string; notes: string[] }> {
  // Opening may upgrade it, and the sender's file is to stay as it is.
  const folder = await mkdtemp(join(tmpdir(), "credence-"));
  const copy = join(folder, "packed.sqlite");
  try {
    await copyFile(file, copy);
    return await withWorkspace(copy, (from) => {
      const all = allLabellings(from);
      if (all.length !== 1)
        throw new InputError(
          `${file} holds ${counted(all.length, "labelling")}. Give a file that "credence labellings pack" wrote.`,
        );
      return withWorkspace(workspace, (to) => {
        const { labelling, notes } = copyLabelling(from, all[0].id, to);
        return { labellingId: labelling.id, name: labelling.name, notes };
      });
    });
  } catch (error) {
    if (error instanceof InputError && error.message.startsWith(copy))
      throw new InputError(
        `${file} is not a labelling that this Credence can read. Give a file that "credence labellings pack" wrote, and update Credence if that one was newer.`,
      );
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
