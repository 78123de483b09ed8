"""Installs a release by each route, from a server on loopback into an empty home, with no Rust on PATH.

RELAY_DIST names the folder of archives to try. Without it, RELAY_BIN is packed as this machine's.
RELAY_OLD_BIN names an earlier release to upgrade from; without it, the upgrade is to the same version.
"""

import base64
import functools
import hashlib
import http.server
import json
import os
import platform
import re
import shutil
import socket
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
import unittest
import urllib.request
from pathlib import Path
from unittest import mock

import release

WINDOWS = sys.platform == "win32"
CPU = "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"
HERE = next(it for it in release.PLATFORMS.values() if (it.os, it.cpu) == (sys.platform, CPU))
ZIPPED = release.PLATFORMS["x86_64-pc-windows-gnu"]
NAME = release.PACKAGE["name"]
POWERSHELL = shutil.which("powershell" if WINDOWS else "pwsh")
GIVEN = os.environ.get("RELAY_DIST")
OLD_BINARY = os.environ.get("RELAY_OLD_BIN")
SETTINGS = {".claude/settings.json": '{ "model": "opus" }\n', ".codex/hooks.json": "{}\n"}


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def setUpModule():
    global SERVED, URL, DIST
    SERVED = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=SERVED))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    unittest.addModuleCleanup(server.server_close)
    unittest.addModuleCleanup(server.shutdown)
    URL, DIST = f"http://127.0.0.1:{server.server_port}", SERVED / "new"
    if GIVEN:
        shutil.copytree(GIVEN, DIST)
    else:
        stand_in = SERVED / "stand-in"
        stand_in.write_text("A binary for another machine")
        for it in release.PLATFORMS.values():
            # PowerShell on Unix can try the installer for Windows if the zip holds a binary that runs there.
            release.write_archive(DIST, it, Path(os.environ["RELAY_BIN"]) if it in (HERE, ZIPPED) else stand_in)
    if (DIST / "npm").exists():
        release.write_installers(DIST, f"{URL}/new")
    else:
        release.assemble(DIST, "owner/relay", f"{URL}/new")
    if OLD_BINARY:
        with mock.patch.object(release, "VERSION", subprocess.check_output([OLD_BINARY, "--version"], text=True).strip()):
            for it in {HERE, ZIPPED}:
                release.write_archive(SERVED / "old", it, Path(OLD_BINARY))
            release.write_installers(SERVED / "old", f"{URL}/old")
    serve_npm_packages()


def serve_npm_packages():
    """As much of a registry as npm needs in order to choose the package for this machine by itself."""
    for tarball in DIST.glob("npm/*.tgz"):
        with tarfile.open(tarball) as archive:
            fields = json.load(archive.extractfile("package/package.json"))
        integrity = "sha512-" + base64.b64encode(hashlib.sha512(tarball.read_bytes()).digest()).decode()
        fields["dist"] = {"tarball": f"{URL}/new/npm/{tarball.name}", "integrity": integrity}
        version = fields["version"]
        listing = {"name": fields["name"], "dist-tags": {"latest": version}, "versions": {version: fields}}
        (SERVED / fields["name"]).write_text(json.dumps(listing))


class Home(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))).resolve()
        self.home = self.root / "김 민아"
        for name, text in SETTINGS.items():
            release.write(self.home / name, text)
        self.bin = self.home / ".local/bin"
        self.prefix = self.root / "npm"
        self.npm_bin = self.prefix if WINDOWS else self.prefix / "bin"
        inherited = os.environ["PATH"].split(os.pathsep)
        tools = [folder for folder in inherited if not any(shutil.which(name, path=folder) for name in ("cargo", "relay"))]
        kept = ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP")
        self.env = {name: os.environ[name] for name in kept if name in os.environ} | {
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "PATH": os.pathsep.join([str(self.npm_bin), str(self.bin), *tools]),
            "LANG": "C.UTF-8",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
            "npm_config_registry": URL,
            "npm_config_prefix": str(self.prefix),
            "npm_config_cache": str(self.root / "cache"),
            "npm_config_audit": "false",
            "npm_config_update_notifier": "false",
            "npm_config_ignore_scripts": "true",
        }

    def attempt(self, program, *arguments, input=""):
        command = [shutil.which(program, path=self.env["PATH"]) or program, *arguments]
        options = {"capture_output": True, "encoding": "utf-8", "errors": "replace", "timeout": 120}
        return subprocess.run(command, input=input, env=self.env, cwd=self.root, **options)

    def do(self, *command, input=""):
        result = self.attempt(*command, input=input)
        self.assertEqual(result.returncode, 0, result)
        return result.stdout

    def timed(self, route, install):
        start = time.monotonic()
        install()
        print(f"{route}: installed in {time.monotonic() - start:.1f} s", file=sys.stderr)

    def fire(self, file, session, prompt):
        """Runs the command that an agent finds in its settings."""
        command = json.loads((self.home / file).read_text("utf-8"))["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
        payload = {"session_id": session, "cwd": str(self.root), "hook_event_name": "UserPromptSubmit", "prompt": prompt}
        shell = [POWERSHELL, "-NoProfile", "-Command"] if WINDOWS else ["sh", "-c"]
        return self.do(*shell, command, input=json.dumps(payload))

    def start_work(self):
        self.fire(".claude/settings.json", "first", "Fix the 로그인 redirect loop")

    def assert_hands_over(self):
        self.assertIn("redirect loop", self.fire(".codex/hooks.json", "second", "continue"))

    def assert_well_connected(self):
        checks = {it["check"]: it for it in json.loads(self.attempt("relay", "doctor", "--json").stdout)["checks"]}
        for name in ("path", "claude.binary", "codex.binary", "claude.mcp", *(["web"] if GIVEN else [])):
            self.assertEqual(checks[name]["verdict"], "ok", checks[name])

    def start_server(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = str(listener.getsockname()[1])
        self.do("relay", "web", "--headless", "--port", port)
        self.addCleanup(self.attempt, shutil.which("relay", path=self.env["PATH"]), "web", "--close", "--port", port)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return lambda path: opener.open(f"http://127.0.0.1:{port}{path}").read()

    def assert_uninstalls(self, *relay):
        self.do(*relay, "uninstall", "--purge", "--yes")
        files = [
            path
            for folder in (".claude", ".codex", ".agents", ".relay", ".local/lib")
            for path in (self.home / folder).rglob("*")
        ]
        self.assertEqual({path.relative_to(self.home).as_posix(): path.read_text() for path in files}, SETTINGS)


class OneLine:
    def install(self, folder="new"):
        result = self.attempt_install(folder)
        self.assertEqual(result.returncode, 0, result)

    def test_hands_over_and_uninstalls(self):
        self.timed(type(self).__name__, self.install)
        self.start_work()
        self.assert_hands_over()
        self.assert_well_connected()
        self.assert_uninstalls("relay")
        self.assertEqual(os.listdir(self.bin), [HERE.program])

    def test_an_upgrade_under_a_running_server_changes_no_codex_hook(self):
        self.install("old" if OLD_BINARY else "new")
        self.start_work()
        hooks, fetch = (self.home / ".codex/hooks.json").read_bytes(), self.start_server()
        page = fetch("/").decode()
        self.assertIn("로그인", page)
        if GIVEN:
            self.assertEqual(fetch(re.search(r"/assets/\w+/app_bg.wasm", page)[0])[:4], b"\0asm")
        self.install()
        self.assertIn(b"schemaVersion", fetch("/api/v1/health"))
        self.assertEqual(list(self.bin.glob("*previous*")), [])
        self.assertEqual(self.do("relay", "--version").strip(), release.VERSION)
        self.assertEqual((self.home / ".codex/hooks.json").read_bytes(), hooks)
        self.assert_hands_over()

    def test_a_damaged_download_is_refused_and_the_old_binary_works(self):
        self.install()
        self.start_work()
        before = {path: path.stat().st_mtime_ns for path in self.bin.iterdir()}
        whole, checksum = (DIST / self.archive).read_bytes(), (DIST / f"{self.archive}.sha256").read_bytes()
        for fault, archive, digest, message in [
            ("cut", whole[: len(whole) // 2], checksum, "damaged"),
            ("another", whole, b"0" * 64, "damaged"),
            ("empty-checksum", whole, b"", "damaged"),
            ("no-checksum", whole, None, "Could not download"),
        ]:
            with self.subTest(fault):
                folder = SERVED / f"{type(self).__name__}-{fault}"
                release.write_installers(folder, f"{URL}/{folder.name}")
                (folder / self.archive).write_bytes(archive)
                if digest is not None:
                    (folder / f"{self.archive}.sha256").write_bytes(digest)
                result = self.attempt_install(folder.name)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(message, result.stderr)
                self.assertEqual({path: path.stat().st_mtime_ns for path in self.bin.iterdir()}, before)
        self.env["RELAY_LANG"] = "ko"
        if not WINDOWS:
            self.assertIn("손상되었습니다", self.attempt_install(f"{type(self).__name__}-cut").stderr)
        self.assert_hands_over()


@unittest.skipIf(WINDOWS, "for Unix")
class Shell(OneLine, Home):
    archive = HERE.archive

    def attempt_install(self, folder):
        return self.attempt("sh", "-c", f"curl -fsSL {URL}/{folder}/install.sh | sh")

    def test_a_download_that_cannot_be_checked_is_refused(self):
        release.write(self.npm_bin / "sha256sum", "#!/bin/sh\nexit 1\n")
        (self.npm_bin / "sha256sum").chmod(0o755)
        self.assertNotEqual(self.attempt_install("new").returncode, 0)
        self.assertFalse(self.bin.exists())

    def test_the_script_of_a_checkout_takes_a_matching_archive_and_builds_otherwise(self):
        scripts = Path(shutil.copytree(release.ROOT / "scripts/lib", self.root / "scripts/lib")).parent
        for name in ("install.sh", "install-cli.sh"):
            shutil.copy(release.ROOT / "scripts" / name, scripts)
        (scripts / "lib/toolchain.sh").write_text("ensure_rust_with_wasm() { exit 42; }")
        for given in (DIST, DIST / HERE.archive):
            self.assertIn("Installed Relay", self.do("scripts/install-cli.sh", str(given)))
        (self.root / ZIPPED.archive).touch()
        for given in ([], [ZIPPED.archive], [str(self.home)]):
            self.assertEqual(self.attempt("scripts/install-cli.sh", *given).returncode, 42)
        (self.root / HERE.archive).write_bytes((DIST / HERE.archive).read_bytes()[:-4])
        self.assertIn("damaged", self.attempt("scripts/install-cli.sh", HERE.archive).stderr)


@unittest.skipIf(GIVEN and not WINDOWS, "the zip is for Windows")
class PowerShell(OneLine, Home):
    archive = ZIPPED.archive

    def attempt_install(self, folder):
        script = f"irm {URL}/{folder}/install.ps1"
        # The user's PATH is in the registry, which no throw-away home replaces.
        isolated = f"& ([scriptblock]::Create(({script}))) -NoPath -InstallDirectory '{self.bin}'"
        return self.attempt(POWERSHELL, "-NoProfile", "-Command", isolated if WINDOWS else f"{script} | iex")


class Npm(Home):
    def test_a_global_install_hands_over_survives_an_upgrade_and_uninstalls(self):
        self.timed("npm", lambda: (self.do("npm", "install", "--global", NAME), self.do("relay", "install")))
        self.assertEqual([path.name for path in self.prefix.rglob(f"{NAME}-*")], [HERE.npm_name])
        self.assert_well_connected()
        self.assertEqual(self.attempt("relay", "no-such-command").returncode, 2)
        hooks, copy = (self.home / ".codex/hooks.json").read_bytes(), self.home / ".local/lib/relay" / HERE.program
        if OLD_BINARY:
            shutil.copy(OLD_BINARY, copy)
        self.do("npm", "uninstall", "--global", NAME)
        self.start_work()
        self.do("npm", "install", "--global", NAME)
        self.assertIn("redirect loop", self.do("relay", "list", "--json"))
        self.assertEqual(self.do(str(copy), "--version").strip(), release.VERSION)
        self.do("relay", "install")
        self.assertEqual((self.home / ".codex/hooks.json").read_bytes(), hooks)
        self.assert_hands_over()
        self.assert_uninstalls("relay")

    def test_hooks_from_npx_need_neither_its_cache_nor_node(self):
        self.timed("npx", lambda: self.do("npx", "--yes", NAME, "install"))
        shutil.rmtree(self.root / "cache")
        with mock.patch.object(self, "env", self.env | {"PATH": str(self.root / "only-sh")}):
            if not WINDOWS:
                (self.root / "only-sh").mkdir()
                (self.root / "only-sh/sh").symlink_to("/bin/sh")
            self.start_work()
            self.assert_hands_over()
        self.assert_uninstalls("npx", "--yes", NAME)

    def test_a_missing_binary_package_is_named(self):
        self.do("npm", "install", "--global", NAME)
        shutil.rmtree(next(self.prefix.rglob(HERE.npm_name)))
        result = self.attempt("relay", "list")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"{HERE.npm_name} is missing", result.stderr)


class Manifests(unittest.TestCase):
    def test_each_url_is_followed_by_the_checksum_of_its_archive(self):
        if not (DIST / "homebrew").exists():
            self.skipTest("not every platform has an archive")
        for pattern, count in [("homebrew/*.rb", 4), ("scoop/*.json", 1), ("winget/*.installer.yaml", 1)]:
            pairs = re.findall(r"/(relay-[\w.-]+\.(?:zip|gz))\W+\w+\W+([0-9a-f]{64})", next(DIST.glob(pattern)).read_text())
            self.assertEqual(len(dict(pairs)), count)
            for archive, checksum in pairs:
                self.assertEqual(checksum, hashlib.sha256((DIST / archive).read_bytes()).hexdigest())
        self.assertEqual(json.loads(next(DIST.glob("scoop/*")).read_text())["version"], release.VERSION)

    def test_a_tag_has_to_name_this_version_and_the_changelog_has_its_notes(self):
        self.assertIn("upgrade", release.notes(f"v{release.VERSION}"))
        with self.assertRaisesRegex(SystemExit, "Cargo.toml"):
            release.notes("v0.0.1")


if __name__ == "__main__":
    unittest.main()
