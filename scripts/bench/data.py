"""Seeded stores and transcripts of a realistic size."""

import json
import random
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
AGENTS = [("anthropic", "claude-code"), ("openai", "codex"), ("xai", "grok"), ("google", "gemini-cli")]
PROJECTS = 40
SAMPLES = {
    "claude": ("eb47722c-a3dd-4ee1-9548-25f9cfa6b435", "claude/{id}.jsonl", ".claude/projects/shop/{id}.jsonl"),
    "codex": (
        "01a2ae2f-0abf-7c02-9c78-6fc8d61ff4f0",
        "codex/rollout-2026-12-25T17-10-48-{id}.jsonl",
        ".codex/sessions/2026/12/25/rollout-{id}.jsonl",
    ),
}


class Writer:
    """English-like and Korean words, the common ones far more often than the rest."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        latin = ["".join(self.random.choices("abcdefghilmnoprstu", k=self.random.randint(3, 9))) for _ in range(6000)]
        hangul = [
            "".join(chr(self.random.randint(0xAC00, 0xD7A3)) for _ in range(self.random.randint(2, 3))) for _ in range(6000)
        ]
        self.vocabulary = [word for pair in zip(latin, hangul, strict=True) for word in pair]
        self.vocabulary[40] = "수정"

    def words(self, count: int) -> str:
        return " ".join(self.vocabulary[int(len(self.vocabulary) ** self.random.random()) - 1] for _ in range(count))

    def identifier(self) -> str:
        return str(uuid.UUID(int=self.random.getrandbits(128)))


def sessions(count: int, own_project: Path) -> Iterator[str]:
    """Lines for `relay import`, over 25 days. Each has about 3 KB of clues and three notes."""
    text, now = Writer(), datetime.now(UTC)
    template = json.loads((FIXTURES / "formats/export-1.jsonl").read_text().splitlines()[0])
    for number in range(count):
        at = (now - timedelta(days=25) * (count - number) / count).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        provider, agent = AGENTS[number // PROJECTS % len(AGENTS)]
        folder = str(own_project) if number % PROJECTS == 0 else f"/code/project-{number % PROJECTS}"
        history = [
            {"id": f"upd_{text.identifier()}", "sessionId": "", "sequence": sequence, "summary": text.words(30), "createdAt": at}
            for sequence in (1, 2, 3)
        ]
        session = template["session"] | {
            "id": f"ses_{text.identifier()}",
            "provider": provider,
            "agent": agent,
            "providerSessionId": f"session-{number}",
            "workingDirectory": folder,
            "project": folder,
            "summary": history[-1]["summary"],
            "createdAt": at,
            "updatedAt": at,
            "endedAt": at,
            "pinned": False,
        }
        clues = {
            "firstRequest": text.words(80),
            "recentRequests": [text.words(25) for _ in range(3)],
            "lastAnswer": text.words(120),
            "files": [f"src/{text.words(1)}/{text.words(1)}.ts" for _ in range(10)],
            "todos": [{"text": text.words(6)} for _ in range(3)],
            "lastFailure": {"command": "npm test", "exitCode": 1, "output": text.words(60)},
        }
        earlier = number - PROJECTS * len(AGENTS)
        parent = {"provider": provider, "providerSessionId": f"session-{earlier}"} if earlier >= 0 and number % 3 == 0 else None
        notebook = {"clues": clues, "turn": "finished"}
        yield json.dumps(
            template | {"session": session, "parent": parent, "worktree": folder, "notebook": notebook, "history": history}
        )


def transcript(alias: str, session_id: str, size: int) -> bytes:
    """A captured session, its turns repeated to about this size."""
    sample_id, source, _ = SAMPLES[alias]
    sample = (FIXTURES / "transcripts" / source.format(id=sample_id)).read_text().replace(sample_id, session_id)
    sample = sample.replace("2026-12-25T", (datetime.now(UTC) - timedelta(days=1)).strftime("%Y-%m-%dT")).encode()
    return sample * max(1, round(size / len(sample)))


def write_transcripts(home: Path, count: int, total_size: int) -> list[Path]:
    text, paths = Writer(), []
    for number in range(count):
        alias, session_id = list(SAMPLES)[number % len(SAMPLES)], text.identifier()
        paths.append(home / SAMPLES[alias][2].format(id=session_id))
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        paths[-1].write_bytes(transcript(alias, session_id, total_size // count))
    return paths
