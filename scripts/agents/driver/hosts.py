"""How to start each agent against the mock, and what it calls its tools."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from . import apis
from .settings import fill_in_json, fill_in_toml
from .turns import Call, Json

DUMMY_KEY = "dummy-key-for-the-mock"


@dataclass
class Launch:
    home: Path
    project: Path
    in_terminal: bool
    prompt: str | None
    # The ID of an earlier session in the same home.
    resume: str | None
    args: list[str]
    # Whether Codex runs only the hooks that the user has reviewed. Only then does it use its shared background server.
    needs_hook_trust: bool

    def with_prompt(self, *flag: str) -> list[str]:
        return [*flag, self.prompt] if self.prompt else []

    def with_resume(self, flag: str) -> list[str]:
        return [flag, self.resume] if self.resume else []

    def if_headless(self, *flags: str) -> list[str]:
        return [] if self.in_terminal else list(flags)


# Arguments and environment variables.
Command = tuple[list[str], dict[str, str]]


class Host(ABC):
    api: apis.Api
    # In the home. Relay connects the agents whose folder exists.
    folder: str
    # The flags that let it edit and run commands without asking.
    permissions: tuple[str, ...] = ()
    # What it draws once it takes input in a terminal.
    ready: str
    # Whether the default run has it. Any other is installed in a folder of its own.
    is_core = True

    def __init__(self, name: str, port: int) -> None:
        self.name, self.port = name, port
        # Relay's name for it, which is also its program's.
        self.alias = name.rstrip("2")
        self.url = f"http://127.0.0.1:{port}"

    @abstractmethod
    def prepare(self, launch: Launch) -> Command:
        """Adds the settings that it needs to start."""

    @abstractmethod
    def shell(self, command: str) -> Call: ...

    @abstractmethod
    def write(self, path: Path, content: str) -> Call: ...

    def is_agent_turn(self, request: Json, headers: Mapping[str, str]) -> bool:
        """Side requests, such as for a title, get a stock answer and leave the script alone."""
        return bool(request.get("tools"))


class Claude(Host):
    api = apis.Messages()
    folder = ".claude"
    permissions = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash,Write,TaskCreate")
    ready = "❯"

    def prepare(self, launch: Launch) -> Command:
        if launch.in_terminal:
            first_answers = {
                "hasCompletedOnboarding": True,
                "projects": {str(launch.project): {"hasTrustDialogAccepted": True}},
            }
            fill_in_json(launch.home / ".claude.json", first_answers)
        flags = [*launch.with_prompt(), *launch.if_headless("-p", "--output-format", "stream-json", "--verbose")]
        return [*flags, *launch.with_resume("--resume"), *launch.args], {
            "ANTHROPIC_BASE_URL": self.url,
            # With an API key instead, it takes a 429 for throttling rather than a plan's limit.
            "CLAUDE_CODE_OAUTH_TOKEN": DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "false",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_TELEMETRY": "1",
        }

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command, "description": "Run a command"})

    def write(self, path: Path, content: str) -> Call:
        return Call("Write", {"file_path": str(path), "content": content})


class Codex(Host):
    api = apis.Responses()
    folder = ".codex"
    ready = "for shortcuts"

    def prepare(self, launch: Launch) -> Command:
        provider = {"name": "mock", "base_url": f"{self.url}/v1", "env_key": "MOCK_API_KEY", "wire_api": "responses"}
        settings: dict[str, Json] = {
            "": {"model_provider": "mock", "check_for_update_on_startup": False},
            "model_providers.mock": provider | {"request_max_retries": 0, "stream_max_retries": 0},
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "features": {"plugins": False, "apps": False},
            # Its sandbox makes and removes /tmp/.git around each command, which trips a test that runs beside it.
            "sandbox_workspace_write": {"exclude_slash_tmp": True},
            f"projects.{json.dumps(str(launch.project))}": {"trust_level": "trusted"},
        }
        fill_in_toml(launch.home / self.folder / "config.toml", settings)
        flags = launch.if_headless("exec", "--json", "--skip-git-repo-check", "--sandbox", "workspace-write")
        flags += [] if launch.needs_hook_trust else ["--dangerously-bypass-hook-trust"]
        return [*flags, *launch.args, *launch.with_resume("resume"), *launch.with_prompt()], {"MOCK_API_KEY": DUMMY_KEY}

    def is_agent_turn(self, request: Json, headers: Mapping[str, str]) -> bool:
        # The request for a title offers tools too.
        if "title" in json.dumps((request.get("text") or {}).get("format")):
            return False
        return bool(request.get("tools")) or any(item.get("tools") for item in request.get("input", []))

    def shell(self, command: str) -> Call:
        # A login shell would read /etc/profile, which resets PATH on Debian.
        return Call("exec_command", {"cmd": command, "login": False})

    def write(self, path: Path, content: str) -> Call:
        added = "".join(f"+{line}\n" for line in content.splitlines())
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n")


class Gemini(Host):
    api = apis.GenerateContent()
    folder = ".gemini"
    permissions = ("--approval-mode", "yolo")
    ready = "Type your message"

    def prepare(self, launch: Launch) -> Command:
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        fill_in_json(launch.home / self.folder / "settings.json", settings)
        flags = [
            *launch.if_headless("--output-format", "stream-json"),
            "--model",
            "gemini-2.5-pro",
            *launch.with_resume("--resume"),
        ]
        return [*flags, *launch.args, *launch.with_prompt("-i" if launch.in_terminal else "-p")], {
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "GEMINI_API_KEY": DUMMY_KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def shell(self, command: str) -> Call:
        return Call("run_shell_command", {"command": command})

    def write(self, path: Path, content: str) -> Call:
        return Call("write_file", {"file_path": str(path), "content": content})


class Grok(Host):
    api = apis.Messages()
    folder = ".grok"
    permissions = ("--always-approve",)
    ready = "❯"

    def prepare(self, launch: Launch) -> Command:
        model = {"model": "mock", "base_url": f"{self.url}/v1", "env_key": "MOCK_API_KEY", "api_backend": "messages"}
        fill_in_toml(
            launch.home / self.folder / "config.toml", {"model.mock": model | {"context_window": 256000, "max_retries": 0}}
        )
        flags = ["--model", "mock", *launch.with_resume("--resume"), *launch.args]
        return [*flags, *launch.if_headless("--output-format", "streaming-json", "-p"), *launch.with_prompt()], {
            "MOCK_API_KEY": DUMMY_KEY,
            "XAI_API_KEY": DUMMY_KEY,
            "GROK_DISABLE_AUTOUPDATER": "1",
            "GROK_TELEMETRY_ENABLED": "0",
        }

    def is_agent_turn(self, request: Json, headers: Mapping[str, str]) -> bool:
        # Titles and summaries offer tools, but lack this.
        return "x-grok-turn-idx" in headers

    def shell(self, command: str) -> Call:
        return Call("run_terminal_command", {"command": command, "description": "Run a command"})

    def write(self, path: Path, content: str) -> Call:
        return Call("write", {"file_path": str(path), "content": content})


class OpenCode(Host):
    api = apis.ChatCompletions()
    folder = ".config/opencode"
    ready = "Ask anything"
    variable_prefix = "OPENCODE"

    def prepare(self, launch: Launch) -> Command:
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.url}/v1", "apiKey": DUMMY_KEY},
            "models": {"mock": {"limit": {"context": 256000, "output": 8192}}},
        }
        flags = [*launch.if_headless("run", "--format", "json"), *launch.with_resume("--session")]
        return [*flags, *launch.args, *(launch.with_prompt("--prompt") if launch.in_terminal else launch.with_prompt())], {
            f"{self.variable_prefix}_CONFIG_CONTENT": json.dumps({"model": "mock/mock", "provider": {"mock": provider}}),
            **{f"{self.variable_prefix}_DISABLE_{what}": "1" for what in ["AUTOUPDATE", "LSP_DOWNLOAD", "MODELS_FETCH"]},
            "npm_config_offline": "true",
            # Version 1 refuses a database that version 2 has made.
            **({"OPENCODE_DB": "opencode-one.db"} if self.name == "opencode" and self._has_version_2_run(launch) else {}),
        }

    @staticmethod
    def _has_version_2_run(launch: Launch) -> bool:
        return any(b"session_v2" in file.read_bytes() for file in launch.home.glob(".local/share/opencode/opencode.db*"))

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command})

    def write(self, path: Path, content: str) -> Call:
        return Call("write", {"filePath": str(path), "content": content})


class OpenCode2(OpenCode):
    is_core = False

    def shell(self, command: str) -> Call:
        return Call("shell", {"command": command})

    def write(self, path: Path, content: str) -> Call:
        return Call("write", {"path": str(path), "content": content})


class Kilo(OpenCode):
    folder = ".config/kilo"
    permissions = ("--auto",)
    variable_prefix = "KILO"
    is_core = False


class Copilot(Host):
    api = apis.ChatCompletions()
    folder = ".copilot"
    permissions = ("--allow-all-tools",)
    ready = "❯"

    def prepare(self, launch: Launch) -> Command:
        fill_in_json(launch.home / self.folder / "config.json", {"trustedFolders": [str(launch.project)]})
        flags = [*launch.if_headless("--output-format", "json"), *([f"--resume={launch.resume}"] if launch.resume else [])]
        return [*flags, *launch.args, *launch.with_prompt("-i" if launch.in_terminal else "-p")], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{self.url}/v1",
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
            "COPILOT_MODEL": "mock",
            "COPILOT_AUTO_UPDATE": "false",
        }

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "Run a command"})

    def write(self, path: Path, content: str) -> Call:
        return Call("create", {"path": str(path), "file_text": content})


class Pi(Host):
    api = apis.ChatCompletions()
    folder = ".pi/agent"
    ready = "escape interrupt"

    def prepare(self, launch: Launch) -> Command:
        models = [{"id": "mock", "contextWindow": 256000}]
        provider = {"baseUrl": f"{self.url}/v1", "api": "openai-completions", "apiKey": DUMMY_KEY, "models": models}
        fill_in_json(launch.home / self.folder / "models.json", {"providers": {"mock": provider}})
        flags = [*launch.if_headless("--print", "--mode", "json"), "--model", "mock/mock", *launch.with_resume("--session")]
        return [*flags, *launch.args, *launch.with_prompt()], {"PI_OFFLINE": "1", "PI_TELEMETRY": "0"}

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command})

    def write(self, path: Path, content: str) -> Call:
        return Call("write", {"path": str(path), "content": content})


class Qwen(Host):
    api = apis.ChatCompletions()
    folder = ".qwen"
    permissions = ("--approval-mode", "yolo")
    ready = "Type your message"

    def prepare(self, launch: Launch) -> Command:
        settings = {
            "security": {"auth": {"selectedType": "openai"}},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"generationConfig": {"maxRetries": 0}},
            # These two make requests that look like the agent's turns, and would use up the script.
            "memory": {"enableManagedAutoMemory": False},
            "ui": {"enableFollowupSuggestions": False},
        }
        fill_in_json(launch.home / self.folder / "settings.json", settings)
        flags = [*launch.if_headless("--output-format", "stream-json"), *launch.with_resume("--resume")]
        return [*flags, *launch.args, *launch.with_prompt("-i" if launch.in_terminal else "-p")], {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": DUMMY_KEY,
            "OPENAI_MODEL": "mock",
        }

    def is_agent_turn(self, request: Json, headers: Mapping[str, str]) -> bool:
        # The permission check offers a single tool.
        return len(request.get("tools") or []) > 1

    def shell(self, command: str) -> Call:
        return Call("run_shell_command", {"command": command, "is_background": False})

    def write(self, path: Path, content: str) -> Call:
        return Call("write_file", {"file_path": str(path), "content": content})


class Kimi(Host):
    api = apis.ChatCompletions()
    folder = ".kimi-code"
    ready = "context:"
    is_core = False

    def prepare(self, launch: Launch) -> Command:
        project = f"wd_{launch.project.name}_{sha256(bytes(launch.project)).hexdigest()[:12]}"
        fill_in_json(launch.home / self.folder / "workspace-trust" / project, {"root": str(launch.project), "trustedAt": 1})
        # Headless, it allows every tool and refuses the flag.
        flags = launch.if_headless("--output-format", "stream-json") or ["--yolo"]
        return [*flags, *launch.with_resume("--session"), *launch.args, *launch.with_prompt("-p")], {
            "KIMI_MODEL_NAME": "mock",
            "KIMI_MODEL_BASE_URL": f"{self.url}/v1",
            "KIMI_MODEL_API_KEY": DUMMY_KEY,
            "KIMI_CODE_NO_AUTO_UPDATE": "1",
            "KIMI_DISABLE_TELEMETRY": "1",
        }

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command})

    def write(self, path: Path, content: str) -> Call:
        return Call("Write", {"path": str(path), "content": content})


class Cline(Host):
    api = apis.ChatCompletions()
    folder = ".cline"
    # Without it, a headless run goes on until the model calls a tool that submits its answer.
    permissions = ("--act",)
    ready = "Auto-approve"
    is_core = False

    def prepare(self, launch: Launch) -> Command:
        name = "openai-compatible"
        settings = {"provider": name, "model": "mock", "apiKey": DUMMY_KEY, "baseUrl": f"{self.url}/v1"}
        provider = {"settings": settings, "updatedAt": "2026-01-01T00:00:00.000Z", "tokenSource": "manual"}
        providers = {"version": 1, "lastUsedProvider": name, "providers": {name: provider}}
        fill_in_json(launch.home / self.folder / "data/settings/providers.json", providers)
        fill_in_json(launch.home / self.folder / "data/settings/global-settings.json", {"telemetryOptOut": True})
        flags = [*launch.if_headless("--json"), *launch.with_resume("--id")]
        # It takes a single word for a command.
        prompt = [f"{prompt} " for prompt in launch.with_prompt()]
        return [*flags, *launch.args, *prompt], {"CLINE_NO_AUTO_UPDATE": "1", "CLINE_DISABLE_CLINE_PASS_NOTICE": "1"}

    def shell(self, command: str) -> Call:
        return Call("run_commands", {"commands": [command]})

    def write(self, path: Path, content: str) -> Call:
        return Call("editor", {"path": str(path), "new_text": content})


# Each has a port of its own, so that several can be open at once. The ports are private to the namespace.
HOSTS: dict[str, Host] = {
    kind.__name__.lower(): kind(kind.__name__.lower(), port)
    for port, kind in enumerate(
        [Claude, Codex, Gemini, Grok, OpenCode, Copilot, Pi, Qwen, OpenCode2, Kilo, Kimi, Cline], start=18080
    )
}
