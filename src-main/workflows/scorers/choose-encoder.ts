import { basename, isAbsolute, join } from "node:path";
import { digest } from "../../common/digest.ts";
import type { Monitor } from "../../common/progress.ts";
import { settingsFolder } from "../../models/encoder-files.ts";
import { readEncoderSettings } from "../../models/encoder-settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { ChosenEncoder } from "./embed.ts";
import { digestOfModel, obtainEncoder } from "./obtain-model.ts";

export async function chooseEncoder(workspace: Workspace, given: string, monitor: Monitor): Promise<ChosenEncoder> {
  const local = await obtainEncoder(given, monitor);
  const settings = await readEncoderSettings(local);
  if (!settings.pooling) monitor.note(`${local.name} does not say how it pools, so its tokens' mean is taken.`);
  const sha256 = await digestOfModel(
    workspace,
    [local.path, join(settingsFolder(local.path), "tokenizer.json")],
    monitor,
  );
  return {
    name: isAbsolute(local.name) ? basename(local.name) : local.name,
    local,
    settings,
    key: digest(sha256, settings),
  };
}
