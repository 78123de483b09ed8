// Photographs the real picker on the demo's sessions, through tmux, into the file given as the argument.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { BINARY, Relay, launchOptions } from "./relay.js";

const COLOURS: Record<string, string> = {
  "38;5;1": "#ff8a80", "38;5;2": "#63d68f", "38;5;3": "#ffc266", "38;5;6": "#6fd0e8",
  "38;5;173": "#d7875f", "38;5;36": "#00af87", "38;5;135": "#af5fff", "38;5;33": "#3d9bff",
};

function toHtml(screen: string): string {
  let [colour, bold, dim, reverse] = ["", false, false, false];
  const paint = (part: string): string => {
    const [, codes = "", text] = /^(?:\[([\d;]*)m)?([^]*)$/.exec(part)!;
    for (const code of codes.match(/38;5;\d+|\d+/g) ?? []) {
      if (code === "0") [colour, bold, dim, reverse] = ["", false, false, false];
      [bold, dim, reverse] = [bold || code === "1", dim || code === "2", reverse || code === "7"];
      colour = COLOURS[code] ?? (code === "39" ? "" : colour);
    }
    const style = `color:${reverse ? "#16171d" : colour};background:${reverse ? "#dfe1e8" : ""};font-weight:${bold ? 700 : 400};opacity:${dim ? 0.6 : 1}`;
    return `<span style="${style}">${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replace(/[^\n -~]/g, "<i>$&</i>")}</span>`;
  };
  return screen.split("\x1b").map(paint).join("");
}

const relay = new Relay();
await relay.start("demo");
const store = join(relay.home, readdirSync(relay.home).find((name) => name.startsWith("relay-demo-"))!);
for (const name of ["claude", "codex", "gemini", "grok"]) writeFileSync(join(relay.project, name), "", { mode: 0o755 });
const tmux = (...args: string[]): string => execFileSync("tmux", ["-S", join(relay.home, "tmux"), ...args], { env: relay.env, encoding: "utf8" });
tmux("new-session", "-d", "-x", "124", "-y", "28", "env", `PATH=${relay.project}`, BINARY, "list", "--data-dir", store);
await sleep(1000);
tmux("send-keys", "p");
await sleep(500);
const screen = tmux("capture-pane", "-p", "-e", "-N");
tmux("kill-server");
await relay.dispose();

const font = readFileSync(join(import.meta.dirname, "../public/fonts/jetbrains-mono.woff2"), "base64");
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ deviceScaleFactor: 1.5 });
await page.setContent(`<style>
  @font-face { font-family: Mono; src: url(data:font/woff2;base64,${font}); font-weight: 100 800 }
  pre { width: 124ch; padding: 20px 24px; border-radius: 12px; background: #16171d; color: #dfe1e8; font: 15px/18px Mono, monospace; font-variant-ligatures: none }
  i { display: inline-block; width: 1ch; font-style: normal }
</style><pre>${toHtml(screen)}</pre>`);
await page.locator("pre").screenshot({ path: process.argv[2], omitBackground: true });
await browser.close();
