// Focus and scroll stay where the user left them, and stray keys do nothing.

import type { Page } from "@playwright/test";
import type { Relay } from "../relay.js";
import { NARROW, NEWEST, expect, heading, launch, open, settled, tab, test, visit } from "./fixtures.js";

const press = async (page: Page, ...keys: string[]) => {
  for (const key of keys) await page.keyboard.press(key);
};

async function fromViewMenu(page: Page, item: RegExp) {
  await page.locator("#menu-view").click();
  await page.getByRole("menuitem", { name: item }).click();
  await expect(page.locator(".window :focus")).toHaveCount(1);
}

function longStory(relay: Relay) {
  for (let turn = 0; turn < 25; turn++) relay.hook("claude", "a", "UserPromptSubmit", { cwd: relay.project, prompt: `Write chapter ${turn} on ${turn === 22 ? "walruses" : "seals"}` });
}

test("in one pane, Esc and Back return to the row that was opened", async ({ demo: page }) => {
  await page.setViewportSize({ width: 700, height: 800 });
  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await press(page, "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown");
  for (const [index, leave] of [() => page.keyboard.press("Escape"), () => page.goBack()].entries()) {
    await expect(page.locator(".row").nth(3 + index)).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(page.locator(".detail-page")).toBeFocused();
    await leave();
    await expect(page.locator(".row").nth(3 + index)).toBeFocused();
    await page.keyboard.press("ArrowDown");
  }
});

test("narrowing the browser moves the focus to the pane that stays", async ({ demo: page }) => {
  await open(page, NEWEST);
  await page.setViewportSize(NARROW);
  await expect(page.locator(".detail-page")).toBeFocused();
});

test("a window over the bottom edge comes up when the focus would leave the screen", async ({ demo: page }) => {
  await open(page, NEWEST);
  const bar = (await page.locator("#window-sessions .titlebar").boundingBox())!;
  await page.mouse.move(bar.x + 300, bar.y + 10);
  await page.mouse.down();
  await page.mouse.move(bar.x + 300, 600);
  await page.mouse.up();
  await press(page, "j", "j", "j", "j", "j");
  await expect(page.locator(".row:focus")).toBeInViewport({ ratio: 0.9 });
});

test("a search scrolls Story to its hit", async ({ page, relay }) => {
  longStory(relay);
  await visit(page, await relay.start("web"));
  await page.locator(".row").click();
  await tab(page, "Story").click();
  await expect(page.locator(".timeline li")).toHaveCount(25);
  await page.getByRole("searchbox").fill("walruses");
  await expect(page.locator(".story mark")).toBeInViewport();
});

for (const [width, part] of [[1440, ".rows"], [900, ".rows"], [900, ".detail-page"], [700, ".detail-page"]] as const) {
  test(`the View menu leaves the scroll of ${part} alone at ${width} px`, async ({ demo: page }) => {
    await open(page, NEWEST);
    await tab(page, "Story").click();
    await page.setViewportSize({ width, height: 700 });
    await expect(page.locator(".preview")).toBeAttached();
    const scroll = () => page.locator(part).evaluate((element) => element.scrollTop);
    await page.locator(part).evaluate((element) => (element.scrollTop = element.scrollHeight * 0.45));
    const before = await scroll();
    await fromViewMenu(page, /Light or Dark/);
    await fromViewMenu(page, /한국어/);
    await expect(page.locator(".preview")).toContainText("지켜야 할 규칙");
    expect(before).toBeGreaterThan(300);
    expect(await scroll()).toBeGreaterThan(before - 150);
  });
}

test("a deep card in Links stays in view when it is clicked", async ({ page, relay }) => {
  relay.record("s0", "x", "--session-name=Step 0");
  for (let step = 1; step < 12; step++) relay.write("continue", `s${step - 1}`, "--provider=openai", "--agent=codex", `--session-id=s${step}`, "--summary=x", `--session-name=Step ${step}`);
  await visit(page, await relay.start("web"));
  await open(page, "Step 11");
  await tab(page, "Links").click();
  await page.locator(".stage", { hasText: "Step 9" }).click();
  await expect(heading(page)).toHaveText("Step 9");
  await expect(page.locator(".stage.current", { hasText: "Step 9" })).toBeInViewport();
});

test("a held key acts once, and words typed outside a field do nothing", async ({ demo: page }) => {
  for (const name of ["Guide", "Commands", "Settings"]) await launch(page, name);
  for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down("w");
  await page.keyboard.up("w");
  await expect(page.locator(".window")).toHaveCount(3);
  const input = await page.context().newCDPSession(page);
  for (const [key, letter] of ["ㅈW", "ㅏK", "ㅈW", "ㅡM", "ㅅT"]) await input.send("Input.dispatchKeyEvent", { type: "keyDown", key, code: `Key${letter}` });
  // Where the input method is off outside a field, Korean arrives as Latin letters.
  await page.keyboard.type("skwnddp whgdk");
  await settled(page);
  await expect(page.locator(".window:not(.minimised)")).toHaveCount(3);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});
