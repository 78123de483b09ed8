#!/usr/bin/env node
// Runs the binary that npm chose for this machine. Hooks never come this way: `relay install` gives them a copy of it.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";

const require = createRequire(import.meta.url);
const { name, optionalDependencies } = require("./package.json");
const platform = `${process.platform}-${process.arch}`;
// Windows on Arm runs the x86-64 program.
const binaryPackage = `${name}-${process.platform === "win32" ? "win32-x64" : platform}`;

/** @type {(english: string, korean: string) => never} */
function fail(english, korean) {
  const language = process.env.RELAY_LANG || Intl.DateTimeFormat().resolvedOptions().locale;
  process.stderr.write(`${language.startsWith("ko") ? korean : english}\n`);
  process.exit(1);
}

/** @type {() => string} */
function findBinary() {
  if (!(binaryPackage in optionalDependencies)) {
    fail(`There is no Relay for ${platform}. Build it from source.`, `${platform}용 Relay가 없습니다. 소스에서 빌드하세요.`);
  }
  try {
    return require.resolve(`${binaryPackage}/relay${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    const command = `npm install --global --include=optional ${name}`;
    fail(
      `${binaryPackage} is missing. On Linux it needs glibc. Run: ${command}`,
      `${binaryPackage} 패키지가 없습니다. Linux에서는 glibc가 필요합니다. 실행하세요: ${command}`,
    );
  }
}

const relay = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
// The terminal sends these to Relay as well, and an agent that `relay pass` started may outlive them.
for (const signal of ["SIGINT", process.platform === "win32" ? "SIGBREAK" : "SIGQUIT"]) process.on(signal, () => {});
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => relay.kill(process.platform === "win32" ? "SIGTERM" : signal));
relay.on("error", ({ message }) => fail(`Relay did not start: ${message}`, `Relay를 시작하지 못했습니다: ${message}`));
relay.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
