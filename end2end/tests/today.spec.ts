// What waits, and what the page claims about it.

import { NEWEST, button, copiedBy, expect, filter, heading, names, open, row, test, visit } from "./fixtures.js";

test("Sessions opens on the work that waits and runs, the quota and the week", async ({ demo: page, relay }) => {
  await expect(page).toHaveTitle("Today — Relay");
  const project = (name: string) => page.locator(".today .section", { has: page.locator("h3", { hasText: name }) });
  await expect(project("shop-web").locator(".task.waiting")).toContainText([new RegExp(`${NEWEST}.*Usage limit.*passkeys`)]);
  await expect(project("billing-api").locator(".task:not(.waiting)")).toContainText(["Active"]);
  await expect(page.locator(".quotas li").first()).toHaveText(/Claude Code.*At its limit · resets in 2 h 5\d min/);
  await expect(page.locator(".quotas .low").first()).toContainText("93% used");
  await expect(page.locator(".week .names > *")).toContainText(["Claude Code", "Codex", "Gemini CLI", "Grok"]);
  await expect(page.locator(".week .at-limit")).toHaveCount(4);
  await expect(page.locator(".week .handover")).toHaveCount(4);
  const command = await copiedBy(page, () => project("shop-web").locator(".line").click());
  expect(command).toMatch(/^relay pass (?!claude|codex)/);
  expect(relay.paste(`${command} --print`)).toContain("shop-web");
  await page.locator(".week .session", { hasText: "Database restore runbook" }).dispatchEvent("click");
  await expect(heading(page)).toHaveText("Database restore runbook");
});

test("Today follows writes", async ({ page, relay }) => {
  relay.install("claude", "codex");
  await visit(page, await relay.start("web"));
  await expect(page.locator(".quotas li")).toHaveText([/Claude CodeFree/, /CodexFree/]);
  relay.hitLimit("a", "Add a cart");
  await expect(page.locator(".task.waiting")).toContainText("relay pass codex 'a'");
  await expect(page.locator(".quotas li").first()).toContainText("At its limit");
  relay.write("update", "--session-id=a", "--status=done");
  await expect(page.locator(".task.waiting")).toHaveCount(0);
});

test("the notice says to type “continue” only where that takes this session", async ({ page, relay }) => {
  relay.hitLimit("a", "Add a cart");
  await visit(page, await relay.start("web"));
  await open(page, "Add a cart");
  await expect(page.locator(".callout")).toContainText("type “continue”");
  relay.hitLimit("b", "Rewrite the invoices");
  await expect(page.locator(".callout")).toContainText("use “Pass to”");
  await expect(page.locator(".callout")).not.toContainText("continue");
});

test("a reset that has passed is not shown as still to come", async ({ page, relay }) => {
  await page.clock.setFixedTime(Date.now() + 4 * 3_600_000);
  await visit(page, await relay.start("demo"));
  await expect(page.locator(".quotas li").first()).toHaveText(/Claude CodeFree$/);
  await open(page, NEWEST);
  await expect(page.locator(".callout")).toContainText("which was lifted on");
});

test("“At a Limit” leaves out work that was taken up", async ({ page, relay }) => {
  relay.hitLimit("a", "Add a cart");
  relay.hitLimit("b", "Rewrite the invoices");
  relay.write("continue", "a", "--provider=openai", "--agent=codex", "--session-id=c", "--summary=Taken up");
  await visit(page, await relay.start("web"));
  await filter(page, "At a Limit").click();
  await expect(names(page)).toHaveText(["Rewrite the invoices"]);
});

test("a session from another machine names it, and offers no resume command", async ({ demo: page }) => {
  await expect(page.locator(".task", { hasText: "Dark code samples" })).toContainText("laptop");
  await expect(row(page, "Dark code samples")).toContainText("laptop");
  await open(page, "Dark code samples");
  await expect(page.locator(".heading")).toContainText("laptop");
  await button(page, "More").click();
  await expect(page.getByRole("menu").getByRole("menuitem")).toHaveText(["Copy Show Command", "Copy Agent Session ID"]);
  await page.keyboard.press("Escape");
  await page.keyboard.press("r");
  await expect(page.getByRole("status")).toContainText("cannot be resumed here");
});
