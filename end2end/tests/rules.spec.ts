// Rules, and what Story and the handoff show of a session.

import { button, copiedBy, expect, filter, tab, test, visit } from "./fixtures.js";

test("Overview opens with the rules, and the project's page keeps and drops them", async ({ page, relay }) => {
  relay.run(["rules", "add", "Use <b>pnpm</b>"]);
  relay.hitLimit("a", "Add a cart. Never touch the migrations.");
  relay.hitLimit("a", "The migrations are fair game now.");
  await visit(page, await relay.start("web"));
  await page.locator(".row").click();
  await expect(page.locator("#panel h3").first()).toHaveText("Rules in force");
  await expect(page.locator(".rules li")).toHaveText([/Use <b>pnpm<\/b>/, /Never touch the migrations.*Later: The migrations are fair game/]);
  await page.getByRole("link", { name: "Rules of shop" }).click();
  await visit(page);
  const run = async (line: RegExp) => relay.paste(await copiedBy(page, () => page.locator(".rules .line", { hasText: line }).first().click()));
  const ofProject = page.locator(".section", { hasText: "The project's rules" }).locator(".prose");
  await run(/rules keep/);
  await expect(ofProject).toHaveText(["Use <b>pnpm</b>", "Never touch the migrations."]);
  await run(/rules drop/);
  await expect(ofProject).toHaveText(["Never touch the migrations."]);
  await filter(page, "shop").click();
  await expect(page.locator(".list").getByRole("link", { name: "Rules of shop" })).toBeVisible();
});

test("Story marks rules and pastes, and forgets an entry without naming its words", async ({ page, relay }) => {
  relay.hitLimit("a", "Add a cart. Never touch the migrations.");
  relay.hitLimit("a", "Why does the walrus fail?\n```\nTypeError: x is undefined\n```");
  await visit(page, await relay.start("web"));
  await page.locator(".row").click();
  await tab(page, "Story").click();
  await expect(page.locator(".timeline li:has(.rule)")).toContainText("Never touch");
  await expect(page.locator(".pasted")).toHaveText(/^Pasted.*TypeError/s);
  await expect(page.locator(".document h4")).toContainText(["Rules in force"]);
  await button(page, "Raw text").click();
  await expect(page.locator(".preview")).toContainText("## Rules in force");
  const line = await copiedBy(page, () => page.locator(".timeline li", { hasText: "walrus" }).getByRole("button").click());
  expect(line).not.toContain("walrus");
  relay.paste(`${line} --yes`);
  await expect(page.locator(".timeline .prose")).toHaveText(["Add a cart. Never touch the migrations."]);
});

test("a full story marks its gap, and points to recall", async ({ page, relay }) => {
  for (let turn = 0; turn < 70; turn++) relay.hook("claude", "a", "UserPromptSubmit", { cwd: relay.project, prompt: `Write part ${turn}. ${`It tells of seal ${turn} and its day at sea. `.repeat(45)}` });
  await visit(page, await relay.start("web"));
  await page.locator(".row").click();
  await tab(page, "Story").click();
  await expect(page.locator(".gap .line").first()).toHaveText("relay recall --session='a'");
});
