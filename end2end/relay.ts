// The real binary in a throw-away home, and the browser that is installed on this machine.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";

export const BINARY = process.env.RELAY_BIN ?? resolve(import.meta.dirname, "../target/debug/relay");
const FOLDERS = (process.env.PATH ?? "").split(delimiter);
const BROWSERS = [
  ...["chromium", "google-chrome"].flatMap((name) => FOLDERS.map((folder) => join(folder, name))),
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

export const FIREFOX =
  process.env.FIREFOX ??
  [...["firefox-esr", "firefox"].flatMap((name) => FOLDERS.map((folder) => join(folder, name))), "/Applications/Firefox.app/Contents/MacOS/firefox"].find(existsSync);

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? BROWSERS.find(existsSync),
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
};

export interface Session {
  id: string;
  providerSessionId: string;
  createdAt: string;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

export class Relay {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "relay-e2e-")));
  readonly project = join(this.home, "shop");
  readonly env: NodeJS.ProcessEnv = { HOME: this.home, TMPDIR: this.home, PATH: `${this.home}/bin:/usr/bin:/bin`, LANG: "C.UTF-8", TZ: "UTC" };
  server?: ChildProcess;
  private port?: number;

  constructor() {
    mkdirSync(this.project);
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  run(args: string[], input = ""): string {
    return execFileSync(BINARY, args, { cwd: this.project, env: this.env, input, encoding: "utf8" });
  }

  /** Runs a line that was copied from the page. */
  paste(line: string): string {
    return execFileSync("bash", ["-c", `relay() { "$0" "$@"; }; ${line}`, BINARY], { env: this.env, encoding: "utf8" });
  }

  write(...args: string[]): Session {
    return (JSON.parse(this.run(["--json", ...args])) as { session: Session }).session;
  }

  record(id: string, summary: string, ...flags: string[]): Session {
    return this.write("record", "--provider=openai", "--agent=codex", `--session-id=${id}`, `--summary=${summary}`, ...flags);
  }

  hook(alias: string, id: string, event: string, fields: object): void {
    this.run(["hook", alias], JSON.stringify({ session_id: id, hook_event_name: event, ...fields }));
  }

  /** A turn that edits a file and then stops at a usage limit. */
  hitLimit(id: string, prompt: string, cwd = this.project): Session {
    this.hook("claude", id, "UserPromptSubmit", { cwd, prompt });
    this.hook("claude", id, "PostToolUse", { cwd, tool_name: "Edit", tool_input: { file_path: `${id}.ts` } });
    this.hook("claude", id, "StopFailure", { cwd, error: "rate_limit" });
    return this.write("show", id);
  }

  /** Makes Relay take these agents for installed. */
  install(...aliases: string[]): void {
    mkdirSync(join(this.home, "bin"), { recursive: true });
    for (const alias of aliases) writeFileSync(join(this.home, "bin", alias), "#!/bin/sh\n", { mode: 0o755 });
  }

  /** Starts on the same port each time, so that an open page can reconnect. */
  async start(command: "web" | "demo", ...flags: string[]): Promise<string> {
    this.port ??= await freePort();
    const args = [command, `--port=${this.port}`, ...flags, ...(command === "demo" ? ["--no-open"] : [])];
    this.server = spawn(BINARY, args, { cwd: this.project, env: this.env, stdio: ["ignore", "ignore", "pipe"] });
    const [greeting] = (await once(this.server.stderr!, "data")) as [Buffer];
    if (!greeting.toString().includes(this.url)) throw new Error(greeting.toString());
    return this.url;
  }

  async stop(): Promise<void> {
    if (this.server?.kill()) await once(this.server, "exit");
    this.server = undefined;
  }

  async dispose(): Promise<void> {
    await this.stop();
    rmSync(this.home, { recursive: true, force: true });
  }
}
