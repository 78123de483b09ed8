import { defineConfig } from "@playwright/test";
import { launchOptions } from "./relay.js";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    launchOptions,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    timezoneId: "UTC",
    actionTimeout: 20_000,
  },
});
