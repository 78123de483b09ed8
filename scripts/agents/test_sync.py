"""Two homes that share nothing but a bare repository on loopback."""

import socket
import subprocess
import time

from case import EDITED, FAILURE, TASK, Case, handoffs
from driver import Say, Shell

PORT = 9418
REMOTE = f"git://127.0.0.1:{PORT}"


class Sync(Case):
    def wait_until(self, what, is_so):
        deadline = time.monotonic() + 60
        while not is_so():
            self.assertLess(time.monotonic(), deadline, f"Waited in vain for {what}.")
            time.sleep(0.2)

    def serve(self, *names):
        remotes = self.root / "remotes"
        for name in names:
            self.machine.git("init", "-q", "--bare", remotes / name)
        options = ["--export-all", "--enable=receive-pack", "--listen=127.0.0.1", f"--port={PORT}", f"--base-path={remotes}"]
        daemon = subprocess.Popen(["git", "daemon", *options], env=self.machine.environment, stderr=subprocess.DEVNULL)
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.terminate)

        def is_listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", PORT)) == 0

        self.wait_until("git daemon", is_listening)

    def two_machines(self):
        desktop, laptop = self.machine, self.new_machine("second", project="code/my shop")
        self.serve("shop.git", "sessions.git")
        desktop.git("remote", "add", "origin", f"{REMOTE}/shop.git")
        desktop.git("push", "-q", "origin", "main")
        laptop.git("clone", "-q", f"{REMOTE}/shop", ".")
        laptop.relay("install")
        desktop.relay("sync", "init", f"{REMOTE}/sessions.git")
        laptop.relay("sync", "join", f"{REMOTE}/sessions.git", stdin=desktop.command(desktop.binary, "sync", "key").stdout)
        return desktop, laptop

    def test_codex_goes_on_with_claudes_half_written_code(self):
        desktop, laptop = self.two_machines()
        (desktop.home / ".relay/config.json").write_text('{"syncCode": true}')
        self.hit_limit("claude")
        # The walk to the other machine, during which the code is sent.
        time.sleep(10)
        with laptop.open("codex", laptop.project) as window:
            answer = Say("On it.")
            window.ask("continue", answer)
            self.assertIn("relay apply", window.terminal.text())
            self.assertFalse((laptop.project / EDITED).exists())
            laptop.relay("apply", "--yes")
            sent = window.ask("The code is here now", Shell(f"cat {EDITED}"), answer)
        self.assertIn("export {};", sent.tool_results[-1])
        self.assertEqual(laptop.git("status", "--short", "-uall"), desktop.git("status", "--short", "-uall"))

    def test_codex_on_another_machine_continues_after_claudes_limit(self):
        desktop, laptop = self.two_machines()
        first = self.hit_limit("claude")
        # The walk to the other machine, during which the limit is sent.
        time.sleep(10)
        with laptop.open("codex", laptop.project) as window:
            sent = window.ask("continue", Say("On it."))

        self.assert_sent(sent, TASK, EDITED, FAILURE, "usage limit")
        giver, taker = laptop.sessions()
        self.assertEqual(taker["parentSessionId"], giver["id"])
        self.assertIn(giver["machine"], handoffs(sent))
        self.assert_not_sent(sent, f"--resume {first.session_id}", str(desktop.home))
