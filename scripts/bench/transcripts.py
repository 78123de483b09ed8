"""Transcripts in the shapes that Claude Code and Codex write. A turn reads, edits and tests, in about 30 KB."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from text import Text

Json = dict[str, object]
# A turn adds about 1 KB to the story, so this many overflow its 64 KB.
TURNS_OF_A_FULL_STORY = 80
USAGE = {"input_tokens": 12, "cache_creation_input_tokens": 900, "cache_read_input_tokens": 48000, "output_tokens": 200}


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Transcript(ABC):
    alias: str
    provider: str

    def __init__(self, home: Path, project: Path, text: Text, started: datetime | None = None) -> None:
        self.id, self.project, self.text = text.identifier(), project, text
        self.path = self.location(home)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.clock = started or datetime.now(UTC) - timedelta(hours=1)
        self.last_prompt = self.last_answer = ""
        self.write(self.opening())

    @abstractmethod
    def location(self, home: Path) -> Path: ...

    def opening(self) -> Iterator[Json]:
        return iter(())

    @abstractmethod
    def prompt(self, words: str) -> Iterator[Json]: ...

    @abstractmethod
    def say(self, words: str, is_answer: bool) -> Iterator[Json]: ...

    @abstractmethod
    def shell(self, command: str, output: str) -> Iterator[Json]: ...

    @abstractmethod
    def edit(self, path: Path, old: str, new: str) -> Iterator[Json]: ...

    def now(self) -> str:
        self.clock += timedelta(milliseconds=20)
        return timestamp(self.clock)

    def turn(self) -> Iterator[Json]:
        text = self.text
        self.last_prompt, self.last_answer = text.sentences(text.dice.randint(1, 4)), text.sentences(text.dice.randint(5, 14))
        yield from self.prompt(self.last_prompt)
        for _ in range(2):
            yield from self.say(text.sentences(1), is_answer=False)
            yield from self.shell(f"cat src/{text.name()}.ts", text.code(text.dice.randint(20, 160)))
        yield from self.edit(self.project / f"src/{text.name()}.ts", text.code(4), text.code(8))
        verdict = "FAIL src/login.test.ts\nTests: 1 failed, 41 passed" if text.dice.random() < 0.3 else "Tests: 42 passed"
        yield from self.shell("npm test 2>&1 | tail -20", f"{text.code(15)}\n{verdict}, 42 total")
        yield from self.say(self.last_answer, is_answer=True)

    def write(self, records: Iterator[Json]) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in records)

    def add_turns(self, count: int) -> None:
        self.write(record for _ in range(count) for record in self.turn())

    def add_bytes(self, size: int) -> None:
        wanted = self.path.stat().st_size + size
        while self.path.stat().st_size < wanted:
            self.add_turns(1)


class Claude(Transcript):
    alias, provider = "claude", "anthropic"
    last_uuid: str | None = None

    def location(self, home: Path) -> Path:
        return home / ".claude/projects" / str(self.project).replace("/", "-") / f"{self.id}.jsonl"

    def record(self, role: str, content: object, **fields: object) -> Json:
        parent, self.last_uuid = self.last_uuid, self.text.identifier()
        message: Json = {"role": role, "content": content}
        if role == "assistant":
            message = {"id": f"msg_{self.last_uuid}", "type": "message", "model": "claude-sonnet", **message, "usage": USAGE}
        head = {"parentUuid": parent, "isSidechain": False, "type": role, "message": message, "uuid": self.last_uuid}
        tail = {"userType": "external", "cwd": str(self.project), "sessionId": self.id, "version": "2.1.358", "gitBranch": "main"}
        return {**head, "timestamp": self.now(), **fields, **tail}

    def tool(self, name: str, arguments: Json, output: str, result: Json) -> Iterator[Json]:
        call_id = f"toolu_{self.text.identifier()}"
        yield self.record("assistant", [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}])
        yield self.record("user", [{"tool_use_id": call_id, "type": "tool_result", "content": output}], toolUseResult=result)

    def prompt(self, words: str) -> Iterator[Json]:
        yield self.record("user", words, origin={"kind": "human"}, promptSource="typed")

    def say(self, words: str, is_answer: bool) -> Iterator[Json]:
        record = self.record("assistant", [{"type": "text", "text": words}])
        record["message"] |= {"stop_reason": "end_turn" if is_answer else "tool_use"}
        yield record

    def shell(self, command: str, output: str) -> Iterator[Json]:
        return self.tool("Bash", {"command": command}, output, {"stdout": output, "stderr": "", "interrupted": False})

    def edit(self, path: Path, old: str, new: str) -> Iterator[Json]:
        arguments = {"file_path": str(path), "old_string": old, "new_string": new}
        result = {"filePath": str(path), "oldString": old, "newString": new, "originalFile": self.text.code(60)}
        return self.tool("Edit", arguments, f"The file {path} has been updated successfully.", result)


class Codex(Transcript):
    alias, provider = "codex", "openai"

    def location(self, home: Path) -> Path:
        return home / ".codex/sessions" / datetime.now(UTC).strftime(f"%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S-{self.id}.jsonl")

    def record(self, kind: str, **payload: object) -> Json:
        return {"timestamp": self.now(), "type": kind, "payload": payload}

    def item(self, **item: object) -> Json:
        return self.record("event_msg", type="item_completed", thread_id=self.id, item={"id": self.text.identifier(), **item})

    def opening(self) -> Iterator[Json]:
        instructions = {"text": self.text.code(400)}
        yield self.record("session_meta", id=self.id, cwd=str(self.project), thread_source="user", base_instructions=instructions)

    def prompt(self, words: str) -> Iterator[Json]:
        yield self.record("event_msg", type="task_started", turn_id=self.text.identifier())
        yield self.record("turn_context", cwd=str(self.project), model="gpt")
        yield self.record("response_item", type="message", role="user", content=[{"type": "input_text", "text": words}])
        yield self.item(type="UserMessage", content=[{"type": "text", "text": words}])

    def say(self, words: str, is_answer: bool) -> Iterator[Json]:
        phase = "final_answer" if is_answer else "commentary"
        yield self.item(type="AgentMessage", content=[{"type": "Text", "text": words}], phase=phase)
        content = [{"type": "output_text", "text": words}]
        yield self.record("response_item", type="message", role="assistant", content=content, phase=phase)
        yield self.record("event_msg", type="token_count", info={"total_token_usage": USAGE, "last_token_usage": USAGE})
        if is_answer:
            yield self.record("event_msg", type="task_complete", last_agent_message=words)

    def shell(self, command: str, output: str) -> Iterator[Json]:
        call_id, arguments = f"call_{self.text.identifier()}", json.dumps({"cmd": command})
        yield self.record("response_item", type="function_call", name="exec_command", arguments=arguments, call_id=call_id)
        outcome = {"status": "completed", "aggregated_output": output, "exit_code": 0}
        yield self.item(type="CommandExecution", id=call_id, command=["/bin/bash", "-c", command], **outcome)
        report = f"Wall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n{output}"
        yield self.record("response_item", type="function_call_output", call_id=call_id, output=report)

    def edit(self, path: Path, old: str, new: str) -> Iterator[Json]:
        diff = "".join(f"{sign}{line}\n" for sign, code in [("-", old), ("+", new)] for line in code.splitlines())
        call_id, patch = f"call_{self.text.identifier()}", f"*** Begin Patch\n*** Update File: {path}\n@@\n{diff}*** End Patch\n"
        yield self.record("response_item", type="custom_tool_call", name="apply_patch", input=patch, call_id=call_id)
        yield self.item(
            type="FileChange", id=call_id, changes={str(path): {"type": "update", "unified_diff": diff}}, status="completed"
        )
        yield self.record("response_item", type="custom_tool_call_output", call_id=call_id, output=f"Success. Updated:\nM {path}")


KINDS = (Claude, Codex)


def write_many(home: Path, project: Path, seed: str, count: int, size_of_each: int) -> list[Transcript]:
    text = Text(seed)
    transcripts = [KINDS[number % len(KINDS)](home, project, text) for number in range(count)]
    for transcript in transcripts:
        transcript.add_bytes(size_of_each)
    return transcripts
