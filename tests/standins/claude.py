"""Anthropic's Messages API, streamed or not, and `GET /v1/models/ID`.

`world.model(body)` gives each turn, and `plan(...)` builds such a function. A turn is any of

    "text"                      ("tool", {arguments})       thinking(), or any content block as a dict
    [several, of, those]        Turn(..., stop_reason="refusal")
    Turn(..., error="overloaded_error")     an error event in mid-stream
    Turn(..., ends_early=True)              a stream that stops cleanly, halfway through its last block
    ApiError(429, retry_after=30)           HANG_UP

`world.model_status` fails every call, and `world.model_delay` slows it. The key must be `world.model_key`,
and ids in `world.unknown_models` get a 404. `world.model_calls` keeps `{"body", "bytes", "at"}`.
A thinking block is signed over the system prompt, tools and messages before it, and must come back unchanged.
"""

import hashlib
import json
import re
import time
import uuid
from dataclasses import dataclass, field

from standins.server import HANG_UP, Answer, Refused

MODEL_KEY = "stand-in-key"
THOUGHTS = {"thinking": "signature", "redacted_thinking": "data"}  # where each kind keeps its seal
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass(frozen=True)
class Turn:
    content: object = ()
    stop_reason: str | None = None  # by default tool_use or end_turn, as the content says
    error: str | None = None
    ends_early: bool = False
    usage: dict = field(default_factory=dict)


@dataclass(frozen=True)
class ApiError:
    status: int
    message: str = "The stand-in was told to fail."
    retry_after: float | None = None
    details: dict = field(default_factory=dict)  # further fields of the error object

    def answer(self):
        error = {"type": ERROR_TYPES.get(self.status, "api_error"), "message": self.message, **self.details}
        headers = {} if self.retry_after is None else {"retry-after": self.retry_after}
        return Answer(self.status, {"type": "error", "error": error}, headers)


def thinking(text="Let me see."):
    return {"type": "thinking", "thinking": text}


def blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def of_type(message, *kinds):
    return [block for block in blocks(message["content"]) if block["type"] in kinds]


def text_of(result):
    return "".join(block.get("text", "") for block in blocks(result.get("content", "")))


def since_person_spoke(body):
    messages = body["messages"]
    spoken = [n for n, m in enumerate(messages) if m["role"] == "user" and not of_type(m, "tool_result")]
    return messages[spoken[-1] + 1 :]


def results(body):
    """The tool results since the person last spoke, oldest first."""
    return [block for message in since_person_spoke(body) for block in of_type(message, "tool_result")]


def plan(*steps):
    """A model that takes one step a turn, then repeats the last. A step is a turn, or a function of the body.

    A `trip_id` argument is replaced by the one in the first tool result, where that has one.
    """

    def model(body):
        taken = sum(message["role"] == "assistant" for message in since_person_spoke(body))
        step = steps[min(taken, len(steps) - 1)]
        return with_trip_id(step(body) if callable(step) else step, results(body))

    return model


def with_trip_id(step, done):
    if isinstance(step, list):
        return [with_trip_id(part, done) for part in step]
    if isinstance(step, tuple) and "trip_id" in step[1] and done and '"trip_id"' in text_of(done[0]):
        return step[0], {**step[1], "trip_id": json.loads(text_of(done[0]))["trip_id"]}
    return step


def as_block(part):
    if isinstance(part, str):
        return {"type": "text", "text": part}
    if isinstance(part, tuple):
        return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": part[0], "input": part[1]}
    return dict(part)


def essence(content):
    """Content as the model reads it: cache marks may move between calls."""
    return [
        {k: v for k, v in block.items() if k != "cache_control" and v is not None}
        for block in blocks(content)
    ]


def seal(body, position, block):
    before = [(message["role"], essence(message["content"])) for message in body["messages"][:position]]
    bound = [essence(body.get("system", [])), essence(body.get("tools", [])), before, block.get("thinking")]
    return hashlib.sha256(json.dumps(bound, sort_keys=True).encode()).hexdigest()


def check_settings(body):
    if not (body.get("model") and body.get("max_tokens") and body.get("messages")):
        raise Refused("model, max_tokens and messages are required")
    if {"temperature", "top_p", "top_k"} & set(body):
        raise Refused("sampling parameters are not supported")
    if body.get("tool_choice", {}).get("type") in ("any", "tool"):
        raise Refused("forced tool_choice is not supported")
    names = [tool["name"] for tool in body.get("tools", [])]
    if len(set(names)) < len(names) or not all(re.fullmatch(r"[A-Za-z0-9_-]{1,128}", name) for name in names):
        raise Refused("tool names must be unique, and of ASCII letters, digits, _ and -")


def check_pairing(messages):
    waiting = []
    for message in messages:
        content, answers = blocks(message["content"]), of_type(message, "tool_result")
        if not content or any(not block["text"].strip() for block in of_type(message, "text")):
            raise Refused("content must not be empty")
        if sorted(block["tool_use_id"] for block in answers) != waiting:
            raise Refused("every tool_use needs its tool_result in the next message, and no other")
        if content[: len(answers)] != answers:
            raise Refused("tool results must come before any text")
        if any("status" in block and "is_error" in block for block in answers):
            raise Refused("status and is_error exclude each other")
        waiting = sorted(block["id"] for block in of_type(message, "tool_use"))


def block_events(index, block, whole):
    def part(text):
        return text if whole else text[: len(text) // 2]

    start, deltas = block, []
    if block["type"] == "tool_use":
        start = {**block, "input": {}}
        deltas = [{"type": "input_json_delta", "partial_json": part(json.dumps(block["input"]))}]
    elif block["type"] == "text":
        start, text = {**block, "text": ""}, part(block["text"])
        deltas = [{"type": "text_delta", "text": text[at : at + 20]} for at in range(0, len(text), 20)]
    elif block["type"] == "thinking":
        start = {**block, "thinking": "", "signature": ""}
        deltas = [{"type": f"{name}_delta", name: block[name]} for name in ("thinking", "signature")]
    yield "content_block_start", {"index": index, "content_block": start}
    yield from (("content_block_delta", {"index": index, "delta": delta}) for delta in deltas)
    if whole:
        yield "content_block_stop", {"index": index}


def events(message, turn):
    broken = turn.error or turn.ends_early
    yield "message_start", {"message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        yield from block_events(index, block, whole=not broken or block is not message["content"][-1])
    if turn.error:
        yield "error", {"error": {"type": turn.error, "message": "The stream broke."}}
    if not broken:
        delta = {"stop_reason": message["stop_reason"], "stop_sequence": None}
        yield "message_delta", {"delta": delta, "usage": {"output_tokens": message["usage"]["output_tokens"]}}
        yield "message_stop", {}


def stream(message, turn):
    lines = (
        f"event: {kind}\ndata: {json.dumps({'type': kind, **rest})}\n\n"
        for kind, rest in events(message, turn)
    )
    return Answer(200, "".join(lines), {"content-type": "text/event-stream"})


class Claude:
    def __init__(self):
        self.model, self.model_key = plan("好的"), MODEL_KEY
        self.model_status, self.model_delay = 200, 0
        self.model_calls, self.unknown_models = [], set()
        self.thoughts_before = {}  # tool_use id: the thinking of its turn
        self.paused_turns = []

    def anthropic(self, hit):
        body = hit.json() if hit.method == "POST" else {"model": hit.path.rsplit("/", 1)[1]}
        if hit.method == "POST":
            self.model_calls.append({"body": body, "bytes": len(hit.body), "at": time.perf_counter()})
        if hit.headers.get("authorization") != f"Bearer {self.model_key}":
            return ApiError(401, "invalid bearer token").answer()
        if self.model_status != 200:
            return ApiError(self.model_status).answer()
        if body.get("model") in self.unknown_models:
            return ApiError(404, f"model: {body['model']}").answer()
        if hit.method == "GET":
            about = {
                "display_name": body["model"],
                "lifecycle": "active",
                "created_at": "2026-01-01T00:00:00Z",
            }
            return Answer(200, {"type": "model", "id": body["model"], **about})
        try:
            check_settings(body)
            check_pairing(body["messages"])
            self.check_replay(body)
        except Refused as refusal:
            self.refusals.append(f"anthropic: {refusal}")
            return ApiError(400, str(refusal)).answer()
        self.closed.wait(self.model_delay)
        return self.take_turn(body)

    def check_replay(self, body):
        last = body["messages"][-1]
        if last["role"] == "assistant" and essence(last["content"]) not in self.paused_turns:
            raise Refused("the conversation must end with a user turn")
        for position, message in enumerate(body["messages"]):
            thoughts = of_type(message, *THOUGHTS)
            if any(block.get(THOUGHTS[block["type"]]) != seal(body, position, block) for block in thoughts):
                raise Refused("a thinking block, or something before it, has changed")
            if any(
                self.thoughts_before.get(b["id"], thoughts) != thoughts for b in of_type(message, "tool_use")
            ):
                raise Refused("thinking blocks must be replayed unchanged and in order")

    def take_turn(self, body):
        turn = "到此为止" if body.get("tool_choice", {}).get("type") == "none" else self.model(body)
        if turn is HANG_UP:
            return turn
        if isinstance(turn, ApiError):
            return turn.answer()
        turn = turn if isinstance(turn, Turn) else Turn(turn)
        message = self.compose(body, turn)
        if body.get("stream"):
            return stream(message, turn)
        if turn.error:
            return ApiError(529, turn.error).answer()
        return HANG_UP if turn.ends_early else Answer(200, message)

    def compose(self, body, turn):
        parts = turn.content if isinstance(turn.content, list) or turn.content == () else [turn.content]
        message = {"role": "assistant", "content": [as_block(part) for part in parts]}
        thoughts, calls = of_type(message, *THOUGHTS), of_type(message, "tool_use")
        for block in thoughts:
            block[THOUGHTS[block["type"]]] = seal(body, len(body["messages"]), block)
        self.thoughts_before |= {call["id"]: thoughts for call in calls}
        if turn.stop_reason in ("pause_turn", "compaction"):
            self.paused_turns.append(essence(message["content"]))
        return message | {
            "id": f"msg_{self.next_id()}",
            "type": "message",
            "model": body["model"],
            "stop_reason": turn.stop_reason or ("tool_use" if calls else "end_turn"),
            "stop_sequence": None,
            "usage": {"input_tokens": 1000, "output_tokens": 50} | turn.usage,
        }
