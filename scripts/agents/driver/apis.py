"""How each provider's API talks."""

import json
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator

from .turns import Call, Json, Say

# A list is sent as server-sent events.
Reply = Json | list[Json]


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def _text(content: str | list[Json] | None) -> str:
    return "\n".join(part.get("text", "") for part in content) if isinstance(content, list) else content or ""


def _spoken(turn: Say | Call) -> str:
    return turn.text if isinstance(turn, Say) else turn.narration


def _identifier(prefix: str) -> str:
    """Random, since IDs must not repeat when a later run resumes the session."""
    return prefix + os.urandom(6).hex()


def _in_an_hour() -> int:
    return int(time.time()) + 3600


class Api(ABC):
    # The endings of the paths that call a model.
    paths: tuple[str, ...]

    @abstractmethod
    def answer(self, turn: Say | Call, path: str, request: Json) -> Reply: ...

    @abstractmethod
    def usage_limit(self) -> tuple[Json, dict[str, str]]:
        """The body and headers of the 429."""

    def quota_headers(self, used_percent: int) -> dict[str, str]:
        raise NotImplementedError

    @abstractmethod
    def tool_results(self, request: Json) -> list[str]: ...


class Messages(Api):
    paths = ("/v1/messages",)

    def answer(self, turn: Say | Call, path: str, request: Json) -> Reply:
        blocks: list[Json] = [{"type": "text", "text": _spoken(turn)}] if _spoken(turn) else []
        if isinstance(turn, Call):
            blocks.append({"type": "tool_use", "id": _identifier("toolu_"), "name": turn.name, "input": turn.arguments})
        stop = "tool_use" if isinstance(turn, Call) else "end_turn"
        usage = {"input_tokens": 100, "output_tokens": 10}
        message = {"id": _identifier("msg_"), "type": "message", "role": "assistant", "model": request["model"], "usage": usage}
        if not request.get("stream"):
            return message | {"content": blocks, "stop_reason": stop}
        return [
            {"type": "message_start", "message": message | {"content": [], "stop_reason": None}},
            *(event for index, block in enumerate(blocks) for event in self._streamed(index, block)),
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 10}},
            {"type": "message_stop"},
        ]

    @staticmethod
    def _streamed(index: int, block: Json) -> list[Json]:
        if block["type"] == "text":
            opening, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            opening, delta = block | {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        return [
            {"type": "content_block_start", "index": index, "content_block": opening},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]

    def usage_limit(self) -> tuple[Json, dict[str, str]]:
        error = {"type": "rate_limit_error", "message": "This request would exceed your organization's rate limit."}
        headers = {"status": "rejected", "representative-claim": "five_hour", "reset": str(_in_an_hour())}
        return {"type": "error", "error": error}, {f"anthropic-ratelimit-unified-{name}": text for name, text in headers.items()}

    def quota_headers(self, used_percent: int) -> dict[str, str]:
        headers = {"status": "allowed", "representative-claim": "five_hour", "reset": _in_an_hour()}
        headers |= {"5h-utilization": used_percent / 100, "7d-utilization": 0.2}
        headers |= {"5h-reset": _in_an_hour(), "7d-reset": _in_an_hour() + 86400}
        return {f"anthropic-ratelimit-unified-{name}": str(value) for name, value in headers.items()}

    def tool_results(self, request: Json) -> list[str]:
        blocks = [
            block for message in request["messages"] if isinstance(message["content"], list) for block in message["content"]
        ]
        return [_text(block.get("content")) for block in blocks if block["type"] == "tool_result"]


class Responses(Api):
    paths = ("/responses",)

    def answer(self, turn: Say | Call, path: str, request: Json) -> Reply:
        items: list[Json] = []
        if _spoken(turn):
            phase = "final_answer" if isinstance(turn, Say) else "commentary"
            content = [{"type": "output_text", "text": _spoken(turn)}]
            items.append({"type": "message", "role": "assistant", "id": _identifier("msg_"), "phase": phase, "content": content})
        if isinstance(turn, Call):
            call = {"call_id": _identifier("call_"), "name": turn.name} | (
                {"namespace": turn.namespace} if turn.namespace else {}
            )
            if isinstance(turn.arguments, str):
                items.append(call | {"type": "custom_tool_call", "input": turn.arguments})
            else:
                items.append(call | {"type": "function_call", "arguments": json.dumps(turn.arguments)})
        response = {"id": _identifier("resp_")}
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        return [
            {"type": "response.created", "response": response},
            *({"type": "response.output_item.done", "item": item} for item in items),
            {"type": "response.completed", "response": response | {"usage": usage}},
        ]

    def usage_limit(self) -> tuple[Json, dict[str, str]]:
        error = {
            "type": "usage_limit_reached",
            "message": "Usage limit reached.",
            "plan_type": "plus",
            "resets_at": _in_an_hour(),
        }
        return {"error": error}, {}

    def tool_results(self, request: Json) -> list[str]:
        return [_text(item["output"]) for item in request["input"] if item.get("type", "").endswith("_call_output")]


class GenerateContent(Api):
    paths = (":streamGenerateContent", ":generateContent")

    def answer(self, turn: Say | Call, path: str, request: Json) -> Reply:
        parts: list[Json] = [{"text": _spoken(turn)}] if _spoken(turn) else []
        if isinstance(turn, Call):
            parts.append({"functionCall": {"name": turn.name, "args": turn.arguments}})
        chunk = {
            "candidates": [{"index": 0, "finishReason": "STOP", "content": {"role": "model", "parts": parts}}],
            "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
        }
        return [chunk] if path.endswith(":streamGenerateContent") else chunk

    def usage_limit(self) -> tuple[Json, dict[str, str]]:
        violation = {"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}
        details = [{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]}]
        return {
            "error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": "Daily quota exceeded.", "details": details}
        }, {}

    def tool_results(self, request: Json) -> list[str]:
        parts = [part for content in request["contents"] for part in content["parts"]]
        return ["\n".join(strings(part["functionResponse"]["response"])) for part in parts if "functionResponse" in part]


class ChatCompletions(Api):
    paths = ("/chat/completions",)

    def answer(self, turn: Say | Call, path: str, request: Json) -> Reply:
        message: Json = {"role": "assistant", "content": _spoken(turn) or None}
        if isinstance(turn, Call):
            function = {"name": turn.name, "arguments": json.dumps(turn.arguments)}
            message["tool_calls"] = [{"index": 0, "id": _identifier("call_"), "type": "function", "function": function}]
        finish = "tool_calls" if isinstance(turn, Call) else "stop"
        head = {"id": _identifier("chatcmpl-"), "created": int(time.time()), "model": request["model"]}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        if not request.get("stream"):
            choice = {"index": 0, "message": message, "finish_reason": finish}
            return head | {"object": "chat.completion", "usage": usage, "choices": [choice]}
        head["object"] = "chat.completion.chunk"
        return [
            head | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
            head | {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
        ]

    def usage_limit(self) -> tuple[Json, dict[str, str]]:
        # Qwen Code gives up only if the text speaks of a reset. Without the header the others retry for a minute or more.
        error = {
            "type": "insufficient_quota",
            "code": "insufficient_quota",
            "message": "Quota exceeded. It will reset in one hour.",
        }
        return {"error": error}, {"retry-after": "1"}

    def tool_results(self, request: Json) -> list[str]:
        return [_text(message.get("content")) for message in request["messages"] if message["role"] == "tool"]
