"""What must hold for each of the agents. There is a class for each, such as Codex."""

from case import EDITED, FAILING, FAILURE, TASK, Case
from driver import HOSTS, Hang, Say, Shell, Write


class EachAgent:
    def test_a_kill_in_the_middle_of_a_turn_is_handed_over(self):
        # OpenCode 2's service would carry on with the turn.
        args = ["--standalone"] if self.host == "opencode2" else None
        self.run_agent(self.host, TASK, [Write(EDITED, "export {};\n"), Shell(FAILING), Hang()], args=args)
        self.assert_sent(self.take_over("claude").sent, TASK, EDITED, FAILURE, "edits may be half done")

    def test_the_prompt_of_pass_links(self):
        first = self.hit_limit("codex")
        launch = self.relay("pass", HOSTS[self.host].alias, first.session_id, "--print")
        prompt = launch.get("promptToPaste", launch["argv"][-1])
        second = self.run_agent(self.host, prompt, [Shell("ls"), Say("On it.")])
        self.assert_sent(second.sent, TASK)
        self.assertEqual(self.session(second)["parentSessionId"], self.session(first)["id"])

    def test_allow_lets_a_resumed_session_leave_a_note_unasked(self):
        self.relay("install", "--allow")
        # Copilot CLI has no rule that holds in every folder, so its user passes a flag.
        args = {"copilot": ["--allow-tool", "shell(relay:*)"], "cline": ["--act"]}.get(self.host, [])
        first = self.run_agent(self.host, TASK, [Say("Ready.")], args=args)
        own_id = self.session(first)["providerSessionId"]
        note = Shell(f"relay update --session-id {own_id} --summary 'Safari is next'")
        if self.host == "cline":
            # It resumes only in its own interface.
            with self.machine.open("cline", self.project, resume=own_id) as window:
                window.ask("Leave a note", note, Say("Done."))
        elif self.host == "qwen":
            # Headless, it takes the shell away unless every command is allowed.
            with self.machine.open("qwen", self.project, resume=first.session_id, args=["--approval-mode", "default"]) as window:
                window.ask("Leave a note", note, Say("Done."))
        else:
            self.run_agent(self.host, "Leave a note", [note, Say("Done.")], args=args, resume=first.session_id)
        self.assertEqual([session["summary"] for session in self.machine.sessions()], ["Safari is next"])

    def test_the_skill_and_the_tools_are_offered(self):
        sent = self.run_agent(self.host, TASK, [Shell("sleep 2"), Say("Ready.")]).sent
        shows_instructions = self.host not in ("copilot", "pi", "kimi", "cline")
        self.assert_sent(sent, "relay-session", "Relay moves work between" if shows_instructions else "recall")

    def test_scan_finds_what_ran_before_relay(self):
        self.relay("uninstall")
        run = self.hit_limit(self.host)
        self.assertEqual(self.relay("scan")["added"], 1)
        clues = self.detail(run)["clues"]
        self.assertEqual((clues["firstRequest"], clues["files"]), (TASK, [EDITED]))
        self.assertIn(FAILURE, clues["lastFailure"]["output"])
        self.assertIn(TASK, self.relay("recall", "--session", self.session(run)["id"], "redirect")["markdown"])

    def test_the_agent_works_on_once_the_binary_is_gone(self):
        self.machine.binary.unlink()
        run = self.run_agent(self.host, TASK, [Write(EDITED, "export {};\n"), Say("Ready.")])
        self.assertEqual((run.exit_code, (self.project / EDITED).exists()), (0, True))


globals().update({host.title(): type(host.title(), (EachAgent, Case), {"host": host}) for host in HOSTS})
