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

test.describe("with a long list", () => {
  const job = (page: Page, number: number) => page.locator(".row", { hasText: `Job ${number}.` });
  const scroll = (page: Page, part: string) => page.locator(part).evaluate((element) => element.scrollTop);

  test.beforeEach(async ({ page, relay }) => {
    relay.record("other", "x", "--session-name=Push it");
    for (let number = 0; number < 30; number++) relay.record(`s${number}`, "x", `--session-name=Job ${number}.`);
    await visit(page, await relay.start("web"));
  });

  test("a deleted session stays reported through a search, and the keys go on from its row", async ({ page, relay, allowedErrors }) => {
    allowedErrors.push(/404/);
    await job(page, 10).click();
    relay.run(["delete", "s10"]);
    await expect(job(page, 9)).toBeFocused();
    await page.keyboard.press("ArrowDown");
    await expect(heading(page)).toHaveText("Job 9.");
    relay.run(["delete", "s9"]);
    await expect(page.locator(".detail")).toContainText("deleted or has expired");
    await page.getByRole("searchbox").fill("push");
    await expect(page.locator(".row")).toHaveCount(1);
    await settled(page);
    await expect(page.locator(".detail")).toContainText("deleted or has expired");
  });

  test("a session that a search closed comes back with a typo, and when it is cleared", async ({ page }) => {
    await job(page, 20).click();
    for (const [words, name] of [["pus", "Push it"], ["pusj", "Job 20."], ["push", "Push it"], ["", "Job 20."]]) {
      await page.getByRole("searchbox").fill(words);
      await expect(heading(page)).toHaveText(name);
    }
  });

  test("another window leaves the list's scroll, and in one pane its row", async ({ page }) => {
    await job(page, 29).click();
    await page.locator(".rows").evaluate((element) => (element.scrollTop = 900));
    await launch(page, "Guide");
    await page.keyboard.press("w");
    await expect(job(page, 29)).toBeFocused();
    expect(await scroll(page, ".rows")).toBe(900);

    await page.setViewportSize({ width: 700, height: 800 });
    await expect(page.locator(".detail-page")).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(job(page, 29)).toBeFocused();
    await press(page, "ArrowDown", "ArrowDown", "2");
    await expect(page.locator("#window-guide .page")).toBeFocused();
    await page.keyboard.press("w");
    await expect(job(page, 27)).toBeFocused();
    await page.setViewportSize({ width: 1280, height: 800 });
    await expect(heading(page)).toHaveText("Job 27.");
  });

  test("a button that goes leaves the focus in the list", async ({ page }) => {
    await page.getByRole("searchbox").fill("nothing");
    await page.getByRole("button", { name: "Show All Sessions" }).press("Enter");
    await expect(page.locator(".row:focus")).toHaveCount(1);
  });
});

test("Back finds Today where it was scrolled to", async ({ demo: page }) => {
  await page.setViewportSize({ width: 1280, height: 600 });
  await page.locator(".detail-page").evaluate((element) => new Promise((done) => {
    element.addEventListener("scroll", done, { once: true });
    element.scrollTop = 120;
  }));
  await open(page, NEWEST);
  await page.goBack();
  await expect.poll(() => page.locator(".detail-page").evaluate((element) => element.scrollTop)).toBe(120);
});
