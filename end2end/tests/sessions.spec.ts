import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NARROW, NEWEST, button, expect, filter, heading, launch, names, open, row, tab, test, visit } from "./fixtures.js";

test("a session shows its clues, its notes and its links", async ({ demo: page }) => {
  await expect(page.locator(".row.waiting strong").first()).toHaveText(NEWEST);
  await open(page, NEWEST);
  for (const text of ["which resets in", "Keep the return address in Safari", "Expected: /orders/1042", "src/auth/redirect.ts", "passkeys"]) {
    await expect(page.locator(".detail")).toContainText(text);
  }
  await tab(page, "History").click();
  await expect(page.locator(".timeline .prose")).toHaveText([/Safari loses/, /The page is built/, "First record (made by a hook)"]);
  await tab(page, "Links").click();
  await expect(page.locator(".lanes > div")).toHaveText(["Codex", "Grok", "Claude Code"]);
  await page.locator(".stage", { hasText: "Passkey routes" }).click();
  await tab(page, "Overview").click();
  await expect(page.locator(".facts")).toContainText("End reasonThe user quit");
});

test("the Story tab has what was said in order, with hits marked, beside the handoff", async ({ demo: page }) => {
  await page.getByRole("searchbox").fill("SAFARI");
  await open(page, NEWEST);
  await tab(page, "Story").click();
  await expect(page.locator(".story li .name")).toContainText(["Request", "Approved plan", "Commit", "Note", "Answer", "Request", "Note"]);
  await expect(page.locator(".story .user mark").first()).toHaveText("Safari");
  const handoff = await page.request.get(new URL(`/api/v1${new URL(page.url()).pathname}/handoff?lang=en&shell=bash`, page.url()).href);
  await page.getByRole("button", { name: "Raw text" }).click();
  await expect.poll(() => page.locator(".preview").textContent()).toBe(((await handoff.json()) as { markdown: string }).markdown);
  const [events, preview] = await Promise.all([".story .timeline", ".preview"].map((part) => page.locator(part).boundingBox()));
  expect(preview!.x).toBeGreaterThan(events!.x + events!.width);
});

test("search and every filter narrow the list", async ({ demo: page }) => {
  const filters = page.locator(".sidebar");
  const total = await names(page).count();
  const ways: [() => Promise<unknown>, number][] = [
    [() => page.getByRole("searchbox").fill("WEBKIT orders"), 1],
    [() => filters.getByRole("button", { name: "Pinned" }).click(), 1],
    [() => filters.getByRole("button", { name: "At a Limit" }).click(), 1],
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
    await expect(names(page)).toHaveCount(total);
  }
  await page.getByRole("searchbox").fill("zzyzx");
  await expect(page.locator(".rows")).toContainText("Try fewer words");
  await button(page, "Show All Sessions").click();
  await expect(page.getByRole("searchbox")).toHaveValue("");
});

test("a search's hit is in view, however late in the line it comes", async ({ page, relay }) => {
  relay.record("a", `${"아주 긴 설명이 이어지고 ".repeat(12)}드디어결론 ${"그리고 더 ".repeat(12)}`);
  relay.record("b", `src/${"deeply/nested/".repeat(20)}needle.ts`);
  await visit(page, await relay.start("web"));
  for (const word of ["결론", "needle"]) {
    await page.getByRole("searchbox").fill(word);
    await expect(page.locator(".headline mark")).toHaveText(word);
    await expect(page.locator(".headline mark")).toBeInViewport({ ratio: 0.9 });
  }
});

test("projects with the same last folders are told apart", async ({ page, relay }) => {
  for (const client of ["acme", "globex"]) {
    const folder = join(relay.home, client, "apps/web");
    mkdirSync(folder, { recursive: true });
    relay.hitLimit(client, "Fix the build", folder);
  }
  await visit(page, await relay.start("web"));
  const labels = ["web · globex/apps/", "web · acme/apps/"];
  await expect(page.locator(".row .project")).toHaveText(labels);
  await expect(page.locator(".today h3 .place")).toHaveText(labels);
  await filter(page, labels[1]).click();
  await expect(page.locator(".heading")).toContainText(labels[1]);
});

test("writes arrive live and keep selection, scroll and focus, on any page", async ({ page, relay }) => {
  for (let number = 0; number < 55; number++) relay.record(`s${number}`, `Note ${number}`, `--session-name=Task ${number}`);
  await visit(page, await relay.start("web"));
  const chosen = row(page, "Task 20");
  await open(page, "Task 20");
  const place = await chosen.boundingBox();
  relay.write("update", "--session-id=s0", "--summary=Moved to the top");
  await expect(names(page).first()).toHaveText("Task 0");
  await expect(chosen).toBeFocused();
  await expect(heading(page)).toHaveText("Task 20");
  expect((await chosen.boundingBox())!.y).toBeCloseTo(place!.y, -0.5);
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
  await expect(page.locator(".banner")).toHaveText(new RegExp(`relay web --port ${new URL(relay.url).port}$`));
  relay.record("a", "While it was away");
  await relay.start("web");
  await expect(page.locator(".rows")).toContainText("While it was away");
  await expect(page.locator(".banner")).toHaveCount(0);
});

test("a damaged store is named, in the page's language", async ({ page, relay, allowedErrors }) => {
  allowedErrors.push(/503/);
  relay.run(["install-skills"]);
  const url = await relay.start("web");
  writeFileSync(join(relay.home, ".relay/relay.db"), "not a database ".repeat(100));
  await visit(page, url);
  await expect(page.locator(".banner")).toContainText(/not a database.*relay doctor/);
  await page.getByRole("menuitem", { name: "View" }).click();
  await page.getByRole("menuitem", { name: "한국어로 보기" }).click();
  await expect(page.locator(".banner")).toContainText(/[가-힣].*not a database.*원인을/);
});

test("markup and direction marks in every stored field stay harmless text", async ({ page, relay }) => {
  const markup = `"'></script></meta><img src=x onerror=alert(1)><!--`;
  const turned = `${markup}\u202egnp.exe\u2066`;
  const cwd = join(relay.project, "<img src=x>");
  relay.paste(`mkdir -p '${cwd}/.git' && echo 'ref: refs/heads/<img src=y>' > '${cwd}/.git/HEAD'`);
  const hook = (event: string, fields: object) => relay.hook("grok", markup, event, { cwd, model: markup, ...fields });
  hook("UserPromptSubmit", { prompt: `Fix ${turned}`, session_title: turned, transcript_path: `/${markup}` });
  hook("PostToolUse", { toolName: "write", toolInput: { file_path: turned }, toolResult: { EditsApplied: 1 } });
  hook("PostToolUse", { toolName: "todo_write", toolInput: { todos: [{ content: turned }] } });
  hook("PostToolUse", { toolName: "run_terminal_command", toolInput: { command: markup }, toolResult: { exit_code: 1, output_for_prompt: markup } });
  hook("Stop", { lastAssistantMessage: turned });
  relay.write("continue", markup, "--provider=p", "--agent=a", "--session-id=b", `--summary=${turned}`, `--session-name=${turned}`);
  relay.write("update", `--session-id=${markup}`, `--summary=${turned}`);
  hook("SessionEnd", { reason: markup });
  await visit(page, await relay.start("web"));
  const expectHarmless = async (part: string) => {
    await expect(page.locator(part)).toContainText(markup);
    expect(await page.evaluate(() => document.title + document.body.textContent)).not.toMatch(/[\u202a-\u202e\u2066-\u2069]/);
    await expect(page.locator("img:not([src^='/assets/'])")).toHaveCount(0);
  };
  await expectHarmless(".today");
  await names(page).first().click();
  await expectHarmless("#panel");
  expect((await page.locator("#panel").innerText()).split("<img src=").length).toBeGreaterThan(12);
  for (const [name, part] of Object.entries({ Story: ".story .timeline", History: "#panel > .timeline", Links: ".chart" })) {
    await tab(page, name).click();
    await expectHarmless(part);
  }
  await launch(page, "Commands");
  await page.keyboard.press("Control+k");
  await expectHarmless("#entries");
});

test("a narrow viewport shows one pane, with a tab bar", async ({ demo: page }) => {
  await page.setViewportSize(NARROW);
  expect(await page.locator(".window").boundingBox()).toEqual({ x: 0, y: 40, width: 390, height: 744 });
  expect(await page.locator(".dock").boundingBox()).toMatchObject({ x: 0, width: 390 });
  await expect(page.locator(".today")).toBeVisible();
  await page.getByRole("link", { name: "All Sessions" }).click();
  await expect(page.locator(".detail")).toBeHidden();
  await names(page).getByText("Passkey routes").click();
  await expect(heading(page)).toBeVisible();
  await page.goBack();
  await button(page, "Filters").click();
  await page.locator(".sidebar").getByRole("button", { name: "Pinned" }).click();
  await expect(names(page)).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(names(page)).toBeVisible();
  await launch(page, "Guide");
  await expect(page.locator(".window:visible")).toHaveCount(1);
});

test.describe("without scripts", () => {
  test.use({ javaScriptEnabled: false });
  test("the server's own rendering has Today, the list and the detail", async ({ page, relay }) => {
    await page.goto(await relay.start("demo"));
    await expect(page.locator(".task").first()).toContainText(NEWEST);
    await names(page).getByText("Passkey routes").click();
    await expect(heading(page)).toHaveText("Passkey routes");
  });
});

test.describe("in another time zone than the server's", () => {
  test.use({ timezoneId: "Asia/Seoul" });
  test("times are the browser's", async ({ page, relay }) => {
    const session = relay.record("a", "x");
    const created = new Date(session.createdAt);
    await visit(page, `${await relay.start("web")}/sessions/${session.id}`);
    await expect(page.locator(".facts")).toContainText(created.toLocaleTimeString("en-GB", { timeZone: "Asia/Seoul" }).slice(0, 5));
  });
});
