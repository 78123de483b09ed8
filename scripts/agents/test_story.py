"""Long sessions, plans and goals in the agents' own interfaces, and what the next model is told of them."""

import json
import re

from case import Case, handoffs
from driver import Call, Say, Shell, UsageLimit, Window, Write

PLAN_STEPS = ["Add a RedisStore in src/store.js", "Switch the middleware over to it", "Drop the cookie store"]
PLAN = "# Move sessions to Redis\n\n" + "".join(f"{number}. {step}\n" for number, step in enumerate(PLAN_STEPS, start=1))
OLD_GOAL = "Add a dark theme to the settings page"
NEW_GOAL = "Forget the dark theme. The real problem is that sessions vanish on deploy, so move them out of memory."
RULES = [
    "Never touch the files under vendor/.",
    "커밋 메시지는 항상 영어로 써 줘.",
    "We tried sticky sessions and they failed, so leave that.",
]
SMALL_TALK = ["ok", "yes", "looks good", "show me the diff", "why?", "go on", "thanks", "and the other file?"]
QUESTION = {
    "header": "Store",
    "question": "Which store should hold the sessions?",
    "options": [{"label": "Valkey", "description": "Fast"}, {"label": "Postgres", "description": "Durable"}],
}


class StoryCase(Case):
    def handoff_in(self, host):
        handoff = handoffs(self.take_over(host).sent)
        print(handoff)
        self.assertLessEqual(len(handoff.encode()), 6 * 1024)
        return handoff

    def assert_holds(self, handoff, *texts):
        self.assertEqual([text for text in texts if text not in handoff], [])


class Claude(StoryCase):
    def approve_a_plan(self, window, choice, *then):
        window.enter("/plan")
        window.expect("plan mode")
        sent = window.ask("How would you do it?", Say("Shall I write that up?"))
        plan_file = re.search(r"/\S+/plans/\S+\.md", sent.last)[0]
        window.script(Write(plan_file, PLAN), Call("ExitPlanMode", {}), *then)
        window.enter("yes, do that")
        window.expect("Would you like to proceed")
        window.press(choice)
        window.finish(*then)

    def test_forty_prompts_then_a_limit(self):
        (self.project / "config.ini").write_text("store=memory\n")
        (self.project / "cookies.js").write_text("export {};\n")
        self.machine.git("add", ".")
        self.machine.git("commit", "-qm", "Keep sessions in memory")
        with self.machine.open("claude", self.project) as window:
            turn_numbers = iter(range(100))

            def chat(count):
                for _ in range(count):
                    number = next(turn_numbers)
                    window.ask(SMALL_TALK[number % len(SMALL_TALK)], Say(f"That is step {number} looked at."))

            window.ask(OLD_GOAL, Write("theme.css", "body {}\n"), Say("The theme has a stylesheet."))
            chat(7)
            window.ask(NEW_GOAL, Say("Dropping the theme."))
            for rule in RULES:
                chat(3)
                window.ask(rule, Say("Understood."))
            self.approve_a_plan(window, "2", Write("src/store.js", "export {};\n"), Say("The store is written."))
            window.ask("commit that", Shell("git add src && git commit -qm 'Add the Redis store'"), Say("Committed."))
            chat(6)
            window.ask("flip the setting", Shell("sed -i s/memory/redis/ config.ini && rm cookies.js"), Say("Flipped."))
            window.script(Say("<summary>The store exists, and the middleware is half switched.</summary>"))
            window.enter("/compact")
            window.expect("Compacted")
            after_compaction = window.ask("carry on", Say("Carrying on."))
            chat(7)
            red = Shell("sh -c 'echo \"Tests: 1 failed, $((3+4)) passed\"; exit 1'", narration="Next I will fix the expiry.")
            window.ask("run the tests", red, UsageLimit())
            window.expect("limit")
        handoff = self.handoff_in("codex")
        self.assert_holds(handoff, NEW_GOAL, *RULES, *PLAN_STEPS, "run the tests", "Next I will fix the expiry.", "usage limit")
        self.assert_holds(handoff, "Add the Redis store", "config.ini", "cookies.js", "relay recall")
        self.assertEqual(sorted(RULES, key=handoff.index), RULES)
        self.assertLess(handoff.index("run the tests"), handoff.index(OLD_GOAL), handoff)
        self.assertNotIn("Keep sessions in memory", handoff)
        self.assert_sent(after_compaction, NEW_GOAL, *RULES)

    def test_a_plan_approved_with_clear_context(self):
        settings = self.machine.home / ".claude/settings.json"
        settings.write_text(json.dumps(json.loads(settings.read_text()) | {"showClearContextOnPlanAccept": True}))
        with self.machine.open("claude", self.project) as window:
            window.ask(f"Sessions vanish on deploy. {RULES[0]}", Say("I see why."))
            self.approve_a_plan(window, "1", Write("src/store.js", "export {};\n"), UsageLimit())
            window.expect("limit")
        handoff = self.handoff_in("codex")
        planner, builder, taker = self.machine.sessions()
        self.assert_holds(handoff, *PLAN_STEPS, RULES[0], "src/store.js", "usage limit")
        self.assertEqual((builder["parentSessionId"], taker["parentSessionId"]), (planner["id"], builder["id"]))
        self.assertNotIn("Implement the following plan", builder["title"])

    def test_a_choice_a_refusal_a_queued_prompt_and_a_rewind(self):
        with self.machine.open("claude", self.project, args=["--permission-mode", "default", "--allowedTools", "Bash"]) as window:
            window.script(Call("AskUserQuestion", {"questions": [QUESTION | {"multiSelect": False}]}), Say("Chosen."))
            window.enter("Move sessions out of cookies")
            window.expect("Durable")
            window.press("2")
            window.finish(Say("Chosen."))

            window.script(Write("store.js", "export {};\n"), Say("Not there, then."))
            window.enter("go ahead")
            window.expect("Do you want to")
            window.press(Window.DOWN, Window.DOWN, "\t", "new files belong under src/", Window.ENTER)
            window.finish(Say("Not there, then."))

            window.script(Shell("sleep 5"), Say("Built."))
            window.enter("build it")
            window.expect("sleep 5")
            window.enter("also indent with tabs")
            window.finish(Say("Built."))

            window.ask("actually use MongoDB", Say("Switched over."))
            window.enter("/rewind")
            window.expect("Rewind")
            window.press(Window.UP, Window.ENTER, Window.ENTER, Window.CLEAR_LINE)
            self.assert_not_sent(window.ask("add an index on expiry", UsageLimit()), "MongoDB")
            window.expect("limit")
        handoff = self.handoff_in("codex")
        self.assert_holds(handoff, "Postgres", "new files belong under src/", "add an index on expiry")
        self.assertEqual(handoff.count("also indent with tabs"), 1, handoff)
        self.assertNotIn("MongoDB", handoff)

    def test_a_fork_has_its_origins_task(self):
        first = self.run_agent("claude", f"{NEW_GOAL} {RULES[0]}", [Say("Moved.")])
        fork = self.run_agent("claude", "try it another way", [UsageLimit()], resume=first.session_id, args=["--fork-session"])
        self.assert_holds(self.handoff_in("codex"), NEW_GOAL, RULES[0], "try it another way")
        self.assertEqual(self.session(fork)["parentSessionId"], self.session(first)["id"])


class Codex(StoryCase):
    def test_a_goal(self):
        with self.machine.open("codex", self.project) as window:
            window.ask("/goal Make every checkout test pass", Shell("ls", narration="Starting with the cart."), UsageLimit())
            window.expect("usage limit")
        self.assert_holds(self.handoff_in("claude"), "Make every checkout test pass", "Starting with the cart.", "usage limit")

    def test_plan_mode(self):
        with self.machine.open("codex", self.project) as window:
            window.enter("/plan")
            window.expect("Plan mode")
            question = Call("request_user_input", {"questions": [QUESTION | {"id": "store"}]})
            window.script(question, Say(f"<proposed_plan>\n{PLAN}</proposed_plan>"), Write("src/store.js", "x\n"), UsageLimit())
            window.enter("Sessions vanish on deploy")
            window.expect("Durable")
            window.press(Window.ENTER)
            window.expect("Implement this plan")
            window.press(Window.ENTER)
            window.expect("usage limit")
            window.finish()
        self.assert_holds(self.handoff_in("claude"), *PLAN_STEPS, "Sessions vanish on deploy", "Valkey", "src/store.js")

    def test_a_rewind_and_a_fork(self):
        with self.machine.open("codex", self.project) as window:
            window.ask(NEW_GOAL, Say("Moved."))
            window.ask("actually use MongoDB", Say("Switched over."))
            window.press(Window.ESCAPE, Window.ESCAPE, Window.ENTER)
            window.expect("reverted")
            window.press(Window.CLEAR_LINE)
            window.ask(RULES[0], Say("Understood."))
            window.enter("/fork")
            window.expect("Use current Git worktree")
            window.press(Window.ENTER)
            window.expect("Fork created")
            window.ask("try it another way", UsageLimit())
            window.expect("usage limit")
        handoff = self.handoff_in("claude")
        origin, fork = self.machine.sessions("codex")
        self.assert_holds(handoff, NEW_GOAL, RULES[0], "try it another way")
        self.assertNotIn("MongoDB", handoff)
        self.assertEqual(fork["parentSessionId"], origin["id"])
