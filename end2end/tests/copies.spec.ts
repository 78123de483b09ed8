// What is copied works as it is pasted.

import { join } from "node:path";
import { button, choose, copiedBy, expect, launch, names, test, visit, windowOf } from "./fixtures.js";

const ID = "it's $HOME {id} 한글";

for (const store of ["the default store", "another store"]) {
  test(`each copy and each line of Commands runs on ${store}`, async ({ page, relay }) => {
    const flags = store === "another store" ? [`--data-dir=${join(relay.home, "Bob's store")}`] : [];
    relay.install("grok");
    relay.record(ID, "Fix the login", ...flags);
    await visit(page, await relay.start("web", ...flags));
    await names(page).click();
    const copy = (name: string) => copiedBy(page, () => button(page, `Copy ${name}`).click());
    const copyFrom = (menu: string, item: string) => copiedBy(page, () => choose(page, menu, item));
    expect(await copy("Session Context")).toMatch(/^Read the record[^\n]*: relay show '/);
    await expect(page.getByRole("status")).toHaveText("Copied to the clipboard");
    expect(await copy("Handoff")).toContain("Fix the login");
    expect(relay.paste(await copyFrom("More", "Show Command"))).toContain("Fix the login");
    expect(await copyFrom("More", "Agent Session ID")).toBe(ID);
    expect(await copyFrom("More", "Resume Command")).toBe(`codex resume 'it'"'"'s $HOME {id} 한글'`);
    const pass = await copyFrom("Pass to", "Grok");
    expect(pass.includes("--data-dir")).toBe(flags.length > 0);
    expect(relay.paste(`${pass} --print`)).toContain("grok '");

    const commands = await launch(page, "Commands");
    const lines = await commands.locator(".line code").allTextContents();
    for (const line of lines.filter((line) => /^relay (handoff|list|show|latest|chain|pin|unpin) /.test(line))) {
      expect(relay.paste(line), line).toMatch(/Codex/);
    }
    for (const line of lines.filter((line) => /^relay (update|record|search) /.test(line))) {
      expect(relay.paste(line.replace(/<[\w-]+>/g, "login")), line).toMatch(/Codex/);
    }
    expect(lines.filter((line) => line.startsWith("relay web ")).map((line) => /--port (\d+)/.exec(line)?.[1])).toEqual(Array(2).fill(new URL(relay.url).port));
    await commands.getByLabel("PowerShell").check();
    expect(await copiedBy(page, () => button(commands, "Copy pin session").click())).toContain("relay pin 'it''s $HOME {id} 한글'");
  });
}

test("the recall command in a copied handoff finds another store", async ({ page, relay }) => {
  relay.env.RELAY_DATA_DIR = join(relay.home, "elsewhere");
  relay.hitLimit("a", "Add a cart with coupons");
  await visit(page, await relay.start("web"));
  delete relay.env.RELAY_DATA_DIR;
  await names(page).click();
  const [recall] = /relay recall .*(?= WORDS)/.exec(await copiedBy(page, () => button(page, "Copy Handoff").click()))!;
  expect(relay.paste(`${recall} coupons`)).toContain("Add a cart with coupons");
});

test("Commands has every command, and a line with a placeholder does not run", async ({ page, relay }) => {
  await visit(page, await relay.start("web"));
  const lines = await (await launch(page, "Commands")).locator(".line code").allTextContents();
  const known = [...relay.run(["--help"]).matchAll(/^ {2}([a-z][a-z-]+) /gm)].map((match) => match[1]);
  expect(new Set(lines.map((line) => line.split(" ")[1]))).toEqual(new Set(known));
  for (const line of lines.filter((line) => /^relay (pass <|continue|update|record|delete|search|recall|import|restore|sync init|done|apply|forget|rules)/.test(line))) {
    expect(relay.paste(`relay() { echo ran; }; eval "$(cat <<'END'\n${line}\nEND\n)" 2>/dev/null || echo refused`), line).toBe("refused\n");
  }
});

test("the demo's lines name its store, but never install an agent on it", async ({ demo: page }) => {
  const lines = (await launch(page, "Commands")).locator(".line code");
  await expect(lines.filter({ hasText: "relay status" })).toContainText("--data-dir");
  await expect(lines.filter({ hasText: "install" })).toHaveText(["relay install", "relay install --quota", "relay install-hooks", "relay install-skills", "relay uninstall"]);
});

test("“Pass to” lists the installed agents with their quota", async ({ page, relay }) => {
  relay.install("claude", "codex");
  relay.hitLimit("a", "Add a cart");
  await visit(page, await relay.start("web"));
  await names(page).click();
  await button(page, "Pass to").click();
  await expect(page.getByRole("menu").getByRole("menuitem")).toHaveText([/Claude CodeAt its limit/, /CodexFree/]);
});

test("after a restart on another store, the banner, Settings and the copies follow", async ({ page, relay, allowedErrors }) => {
  allowedErrors.push(/ERR_|404/);
  const [first, second] = ["first", "second"].map((name) => join(relay.home, name));
  for (const store of [first, second]) relay.record("a", `Kept in ${store}`, `--data-dir=${store}`);
  await visit(page, await relay.start("web", `--data-dir=${first}`));
  await relay.stop();
  await expect(page.locator(".banner code")).toHaveText(`relay web --port ${new URL(relay.url).port} --data-dir '${first}'`);
  await relay.start("web", `--data-dir=${second}`);
  await page.locator(".row", { hasText: second }).click();
  await launch(page, "Settings");
  await expect(windowOf(page, "Settings")).toContainText(join(second, "relay.db"));
  expect(await copiedBy(page, () => page.keyboard.press("c"))).toContain(`--data-dir '${second}'`);
});
