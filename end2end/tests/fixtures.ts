import { type Locator, type Page, test as base, expect } from "@playwright/test";
import { Relay } from "../relay.js";

export { expect };

export const NARROW = { width: 390, height: 844 };
export const NEWEST = "Sign in with a passkey";

/** Fails a test whose page logs an error that it did not allow, or asks any other site for anything. */
export const test = base.extend<{ relay: Relay; demo: Page; allowedErrors: RegExp[] }>({
  allowedErrors: async ({}, use) => use([]),
  relay: async ({ page, allowedErrors }, use) => {
    const [relay, problems] = [new Relay(), [] as string[]];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(String(error)));
    page.on("request", (request) => request.url().includes(relay.url) || problems.push(request.url()));
    await use(relay);
    await page.close();
    await relay.dispose();
    expect(problems.filter((problem) => !allowedErrors.some((allowed) => allowed.test(problem)))).toEqual([]);
  },
  demo: async ({ page, relay }, use) => {
    await visit(page, await relay.start("demo"));
    await use(page);
  },
});

export async function visit(page: Page, url = page.url()) {
  await page.goto(url);
  await expect(page.locator("html[data-ready]")).toBeAttached();
}

export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
export const windowOf = (page: Page, name: string) => page.getByRole("dialog", { name, exact: true });
export const names = (page: Page) => page.locator(".row strong");
export const heading = (page: Page) => page.locator(".heading h3");

export async function launch(page: Page, name: string) {
  await button(page.locator(".dock"), name).click();
  await expect(windowOf(page, name)).toBeFocused();
  await settled(page);
  return windowOf(page, name);
}

export async function settled(page: Page) {
  await page.waitForFunction(() => document.getAnimations().every((animation) => animation.playState !== "running"));
}

export async function copiedBy(page: Page, act: () => Promise<void>) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await act();
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(read).not.toBe("");
  return read();
}
