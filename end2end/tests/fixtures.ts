import { type Locator, type Page, test as base, expect } from "@playwright/test";
import { Relay } from "../relay.js";
import { settled } from "../screens.js";

export { expect, settled };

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

export const row = (page: Page, name: string) => page.locator(".row", { has: page.locator("strong", { hasText: name }) });
export const tab = (page: Page, name: string) => page.getByRole("tab", { name: new RegExp(`^${name}`) });
export const filter = (page: Page, name: string) => page.locator(".sidebar").getByRole("button", { name });
export const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

export async function expectFocusIn(part: Locator) {
  await expect(part.locator(":focus")).toHaveCount(1);
}

export async function open(page: Page, name: string) {
  await row(page, name).click();
  await expect(heading(page)).toContainText(name);
}

/** Chooses from one of the detail's menus. */
export async function choose(page: Page, menu: string, item: string) {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item }).click();
}

/** Keeps the answers to these requests back until the function that it returns is called. */
export async function holdBack(page: Page, requests: RegExp) {
  let release = () => {};
  const released = new Promise<void>((done) => (release = done));
  await page.route(requests, (route) => released.then(() => route.continue()).catch(() => {}));
  return release;
}

/** Keeps the page's frame callbacks back, as a slow machine does, until the function that it returns is called. */
export async function holdFrames(page: Page) {
  const release = await page.evaluateHandle(() => {
    const [request, held] = [window.requestAnimationFrame.bind(window), [] as FrameRequestCallback[]];
    window.requestAnimationFrame = (callback) => held.push(callback);
    return () => {
      window.requestAnimationFrame = request;
      held.forEach(request);
      return new Promise(request);
    };
  });
  return () => release.evaluate((run) => run());
}

export async function launch(page: Page, name: string) {
  await button(page.locator(".dock"), name).click();
  await expectFocusIn(windowOf(page, name));
  await settled(page);
  return windowOf(page, name);
}

export async function copiedBy(page: Page, act: () => Promise<void>) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await act();
  await expect.poll(() => clipboard(page)).not.toBe("");
  return clipboard(page);
}
