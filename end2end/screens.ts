// The way through every screen of the demo, in either language and at any width.

import type { Page } from "@playwright/test";

interface Screen {
  name: string;
  /** What is new on it. */
  part: string;
  reach: (page: Page) => Promise<unknown>;
}

const press = (...keys: string[]) => async (page: Page) => {
  for (const key of keys) await page.keyboard.press(key);
};
const tab = (index: number) => (page: Page) => page.getByRole("tab").nth(index).click();
const click = (selector: string) => (page: Page) => page.locator(selector).first().click();
const escapeThen = (reach: Screen["reach"]) => (page: Page) => press("Escape")(page).then(() => reach(page));

export const SCREENS: Screen[] = [
  { name: "today", part: ".today", reach: (page) => page.mouse.move(0, 200) },
  { name: "week", part: ".week", reach: (page) => page.locator(".legend").scrollIntoViewIfNeeded() },
  { name: "list", part: ".list:has(.row mark)", reach: (page) => press("/")(page).then(() => page.locator("#search").fill("src")) },
  { name: "overview", part: ".detail:has(.todos)", reach: click(".row") },
  { name: "pass", part: ".menu-items", reach: click("#menu-pass") },
  { name: "more", part: ".menu-items", reach: escapeThen(click("#menu-copy")) },
  { name: "story", part: "#panel:has(.preview):has(.timeline)", reach: escapeThen(tab(1)) },
  { name: "history", part: "#panel > .timeline", reach: tab(2) },
  { name: "links", part: ".chain", reach: tab(3) },
  { name: "rules", part: ".project-rules", reach: (page) => tab(0)(page).then(() => click("#panel .to-rules")(page)) },
  { name: "guide", part: "#window-guide", reach: press("2") },
  { name: "commands", part: "#window-commands", reach: press("3") },
  { name: "settings", part: "#window-settings", reach: press("4") },
  { name: "menu", part: ".menubar:has(.menu-items)", reach: click("#menu-session") },
  { name: "keys", part: "dialog:has(.keys)", reach: press("Escape", "?") },
  { name: "palette", part: "dialog:has(li)", reach: press("Escape", "Control+k") },
];

export async function settled(page: Page) {
  await page.waitForFunction(() => document.getAnimations().every((animation) => animation.playState !== "running"));
}

export async function show(page: Page, { part, reach }: Screen) {
  await reach(page);
  await page.locator(part).waitFor();
  await settled(page);
}
