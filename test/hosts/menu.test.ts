import { expect, test } from "vitest";
import { menuTemplate } from "../../src-main/hosts/electron/menu.ts";
import { COMMANDS } from "../../src-shared/commands.ts";

test("the menus offer every command, and the recent workspaces", () => {
  const sent = [];
  const click = (items) => items.forEach((item) => (item.submenu ? click(item.submenu) : item.click?.()));
  click(menuTemplate((...command) => sent.push(command.join(" ")), ["/a.sqlite"], false));
  expect(sent.sort()).toEqual([...Object.keys(COMMANDS), "workspace /a.sqlite"].sort());
});
