import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { NARROW, NEWEST, button, copiedBy, expect, heading, launch, names, test, visit } from "./fixtures.js";

test("the newest session is shown, and the one waiting at a limit stands out", async ({ demo: page }) => {
  await expect(page.locator(".row.waiting strong")).toHaveText([NEWEST]);
  await expect(heading(page)).toHaveText(NEWEST);
  for (const text of ["which resets", "Keep the return address in Safari", "Expected: /orders/1042", "src/auth/redirect.ts", "passkeys"]) {
    await expect(page.locator(".detail")).toContainText(text);
  }
  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.locator(".timeline .prose")).toHaveText([/Safari loses/, /The page is built/, "First record (made by a hook)"]);
  await page.getByRole("tab", { name: "Links" }).click();
  await expect(page.locator(".lanes > div")).toHaveText(["Codex", "Grok", "Claude Code"]);
  await expect(page.locator(".chart path")).toHaveCount(2);
  await page.locator(".stage").nth(1).click();
  await page.getByRole("tab", { name: "Overview" }).click();
  await expect(page.locator(".facts")).toContainText("End reasonshutdown");
});

test("search and every filter narrow the list", async ({ demo: page }) => {
  const filters = page.locator(".sidebar");
  const ways: [() => Promise<unknown>, number][] = [
    [() => page.getByRole("searchbox").fill("WEBKIT orders"), 1],
    [() => filters.getByRole("button", { name: "Pinned" }).click(), 1],
    [() => filters.getByRole("button", { name: "At a Limit" }).click(), 4],
    [() => filters.getByRole("button", { name: "Grok" }).click(), 3],
    [() => filters.getByRole("button", { name: "infra" }).click(), 2],
    [() => filters.getByLabel("State").selectOption("interrupted"), 1],
    [() => filters.getByLabel("Status").selectOption("done"), 3],
    [() => filters.getByLabel("Provider").selectOption("openai"), 4],
  ];
  for (const [narrow, count] of ways) {
    await narrow();
    await expect(names(page)).toHaveCount(count);
    await filters.getByRole("button", { name: "All Sessions" }).click();
    await expect(names(page)).toHaveCount(14);
  }
  await page.getByRole("searchbox").fill("zzyzx");
  await expect(page.locator(".rows")).toContainText("Try fewer words");
  await button(page, "Show All Sessions").click();
  await expect(page.getByRole("searchbox")).toHaveValue("");
});

test("an address opens a session, and Back returns", async ({ demo: page, allowedErrors }) => {
  await names(page).getByText("Passkey routes").click();
  const address = page.url();
  await names(page).getByText("Database restore runbook").click();
  await page.goBack();
  await expect(heading(page)).toHaveText("Passkey routes");
  await page.goBack();
  await expect(heading(page)).toHaveText(NEWEST);
  await button(page, "Close Window").click();
  await visit(page, address);
  await expect(heading(page)).toHaveText("Passkey routes");
  allowedErrors.push(/404/);
  await visit(page, address + "0");
  await expect(page.locator(".detail")).toContainText("deleted or has expired");
});

test("each copy button gives text that works as pasted", async ({ page, relay }) => {
  const id = "it's $HOME {id} 한글";
  relay.record(id, "Fix the login");
  await visit(page, await relay.start("web"));
  const copy = (name: string) => copiedBy(page, () => button(page, `Copy ${name}`).click());
  const command = await copy("Show Command");
  expect(relay.paste(command)).toContain("Fix the login");
  expect(await copy("Session Context")).toMatch(/^Read the record[^\n]*: relay show '/);
  await expect(page.getByRole("status")).toHaveText("Copied to the clipboard");
  expect(await copy("Agent Session ID")).toBe(id);
  expect(await copy("Handoff")).toContain("> - Fix the login");
  expect(await copy("Resume Command")).toBe(`codex resume 'it'"'"'s $HOME {id} 한글'`);
  expect(relay.paste(`${await copy("relay pass grok")} --print`)).toContain("&& grok '");

  const commands = await launch(page, "Commands");
  const lines = await commands.locator(".line code").allTextContents();
  const known = [...relay.run(["--help"]).matchAll(/^ {2}([a-z][a-z-]+) /gm)].map((match) => match[1]);
  expect(lines.map((line) => line.split(" ")[1]).sort()).toEqual(known.sort());
  for (const line of lines.filter((line) => /^relay (handoff|list|search|show|latest|chain|update|record|pin|unpin) /.test(line))) {
    expect(relay.paste(line), line).toMatch(/Codex/);
  }
  await commands.getByLabel("PowerShell").check();
  expect(await copiedBy(page, () => button(commands, "Copy pin session").click())).toBe("relay pin 'it''s $HOME {id} 한글' --provider 'openai'");
});

test("a refused copy shows the text instead of claiming success", async ({ demo: page }) => {
  await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error("denied"))));
  await button(page, "Copy Resume Command").click();
  await expect(page.locator("dialog textarea")).toHaveValue(/^claude --resume /);
  await expect(page.locator(".toast")).toBeEmpty();
});

test("writes arrive live and keep selection, scroll and focus, on any page", async ({ page, relay }) => {
  for (let number = 0; number < 55; number++) relay.record(`s${number}`, `Note ${number}`, `--session-name=Task ${number}`);
  await visit(page, await relay.start("web"));
  const row = page.locator(".row", { hasText: "Task 20" });
  await row.click();
  const place = await row.boundingBox();
  relay.write("update", "--session-id=s0", "--summary=Moved to the top");
  await expect(names(page).first()).toHaveText("Task 0");
  await expect(row).toBeFocused();
  await expect(heading(page)).toHaveText("Task 20");
  expect((await row.boundingBox())!.y).toBeCloseTo(place!.y, -0.5);
  relay.write("update", "--session-id=s20", "--summary=Changed in place");
  await expect(page.locator(".detail")).toContainText("Changed in place");
  await button(page, "Older").click();
  await expect(page.locator(".pager")).toHaveText("51–55 of 55");
  await expect(names(page)).toHaveText(["Task 5", "Task 4", "Task 3", "Task 2", "Task 1"]);
});

test("an empty store and a lost server say what to do, and the page recovers", async ({ page, relay, allowedErrors }) => {
  allowedErrors.push(/ERR_/);
  await visit(page, await relay.start("web"));
  await expect(page.locator(".rows")).toContainText("relay install");
  await relay.stop();
  await expect(page.locator(".banner")).toContainText("relay web");
  relay.record("a", "While it was away");
  await relay.start("web");
  await expect(page.locator(".detail")).toContainText("While it was away");
  await expect(page.locator(".banner")).toHaveCount(0);
});

test("a damaged store is named", async ({ page, relay, allowedErrors }) => {
  allowedErrors.push(/503/);
  relay.run(["install-skills"]);
  const url = await relay.start("web");
  writeFileSync(join(relay.home, ".relay/relay.db"), "not a database ".repeat(100));
  await visit(page, url);
  await expect(page.locator(".banner")).toContainText(/not a database.*relay doctor/);
});

test("markup in every stored field stays text", async ({ page, relay }) => {
  const markup = `"'></script></meta><img src=x onerror=alert(1)><!--`;
  const cwd = join(relay.project, "<img src=x>");
  relay.paste(`mkdir -p '${cwd}/.git' && echo 'ref: refs/heads/<img src=y>' > '${cwd}/.git/HEAD'`);
  const hook = (event: string, fields: object) => relay.hook("grok", markup, event, { cwd, model: markup, ...fields });
  hook("UserPromptSubmit", { prompt: `Fix ${markup}`, session_title: markup, transcript_path: `/${markup}` });
  hook("PostToolUse", { toolName: "write", toolInput: { file_path: markup }, toolResult: { EditsApplied: 1 } });
  hook("PostToolUse", { toolName: "todo_write", toolInput: { todos: [{ content: markup }] } });
  hook("PostToolUse", { toolName: "run_terminal_command", toolInput: { command: markup }, toolResult: { exit_code: 1, output_for_prompt: markup } });
  hook("Stop", { lastAssistantMessage: markup });
  relay.write("continue", markup, "--provider=p", "--agent=a", "--session-id=b", `--summary=${markup}`, `--session-name=${markup}`);
  relay.write("update", `--session-id=${markup}`, `--summary=${markup}`);
  hook("SessionEnd", { reason: markup });
  await visit(page, await relay.start("web"));
  expect((await page.locator("#panel").innerText()).split("<img src=").length).toBeGreaterThan(12);
  for (const show of ["History", "Links"].map((name) => () => page.getByRole("tab", { name }).click())) {
    await show();
    await expect(page.locator("#panel")).toContainText(markup);
  }
  await launch(page, "Commands");
  await page.keyboard.press("Control+k");
  await expect(page.locator("#entries")).toContainText(markup);
  await expect(page.locator("img:not([src^='/assets/'])")).toHaveCount(0);
});

test("a narrow viewport shows one pane, with a tab bar", async ({ demo: page }) => {
  await page.setViewportSize(NARROW);
  expect(await page.locator(".window").boundingBox()).toEqual({ x: 0, y: 40, width: 390, height: 744 });
  expect(await page.locator(".dock").boundingBox()).toMatchObject({ x: 0, width: 390 });
  await expect(heading(page)).toBeHidden();
  await names(page).getByText("Passkey routes").click();
  await expect(heading(page)).toBeVisible();
  await page.goBack();
  await button(page, "Filters").click();
  await page.locator(".sidebar").getByRole("button", { name: "Pinned" }).click();
  await expect(names(page)).toHaveCount(1);
  await launch(page, "Guide");
  await expect(page.locator(".window:visible")).toHaveCount(1);
});

test.describe("without scripts", () => {
  test.use({ javaScriptEnabled: false });
  test("the server's own rendering has the list and the detail", async ({ page, relay }) => {
    await page.goto(await relay.start("demo"));
    await names(page).getByText("Passkey routes").click();
    await expect(heading(page)).toHaveText("Passkey routes");
  });
});

test.describe("in another time zone than the server's", () => {
  test.use({ timezoneId: "Asia/Seoul" });
  test("times are the browser's", async ({ page, relay }) => {
    const created = new Date(relay.record("a", "x").createdAt);
    await visit(page, await relay.start("web"));
    await expect(page.locator(".facts")).toContainText(created.toLocaleTimeString("en-GB", { timeZone: "Asia/Seoul" }).slice(0, 5));
  });
});
