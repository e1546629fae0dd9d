"""The HTTP API. The guard has checked the token before any of this runs."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Iterator
from datetime import date, datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.encoders import jsonable_encoder
from fastapi.responses import StreamingResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from data import console_chats, marks
from data.errors import Refusal
from data.locales import say
from data.request import MOST_CHARACTERS
from data.runs import Step
from data.runtime import Runtime
from gateway.web import asking, markup, pages, price_history
from gateway.web.person import Person, visible_watches
from skills.flights import watching

KEEP_ALIVE_SECONDS = 15
LATE_HEARTBEAT_SECONDS = 300

router = APIRouter(prefix="/api")


def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


def _person(request: Request, _: Annotated[object, Depends(HTTPBearer())]) -> Person:
    person: Person = request.state.person
    return person


Home = Annotated[Runtime, Depends(_runtime)]
Bearer = Annotated[Person, Depends(_person)]


class Question(BaseModel, extra="forbid", str_strip_whitespace=True):
    text: str = Field(min_length=1, max_length=MOST_CHARACTERS, description="What to ask, in any language.")
    conversation: int | None = Field(
        None,
        description="One of your conversations, by the number in its address. By default, the one named API.",
    )


class Price(BaseModel):
    day: date
    price: float


class Prices(BaseModel):
    depart_date: date = Field(description="In a window of dates, the day that was last reported.")
    currency: str
    prices: list[Price] = Field(description="Each day's cheapest, as `{day, price}`, oldest first.")


class Health(BaseModel):
    status: Literal["ok", "late"]


@router.post(
    "/chat",
    response_class=StreamingResponse,
    responses={
        200: {"description": "Server-sent events", "content": {"text/event-stream": {}}},
        404: {"description": "You have no such conversation"},
        429: {"description": "Too many questions"},
    },
)
def chat(question: Question, request: Request, runtime: Home, person: Bearer) -> Response:
    """Ask the agent, and get server-sent events, each with JSON data.

    `step` is a tool call, its result, thinking or a note; `text` is a piece of what the model is writing.
    The stream ends with `done`, whose data is what `fareclaw ask --json` prints, or with `error`.
    """
    try:
        if question.conversation is None:
            where = console_chats.standing(runtime, person.account.id, "api")
        else:
            where = console_chats.require(runtime, person.account.id, question.conversation)
        asked = asking.submit(runtime, person, where, question.text)
    except Refusal as refusal:
        raise HTTPException(404 if refusal.key == "web.no_conversation" else 429, str(refusal)) from None
    assert asked and asked.key, "only a button can be pressed twice"
    request.app.state.wake()
    events = _events(runtime, person, asked.key)
    return StreamingResponse(events, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


async def _events(runtime: Runtime, person: Person, key: str) -> AsyncIterator[str]:
    seen, quiet_since = 0, time.monotonic()
    while await asyncio.to_thread(person.is_current, runtime):
        progress = await asyncio.to_thread(asking.progress, runtime, key, seen)
        for step in progress.steps:
            seen = step.id
            for event in _step_events(step):
                yield event
        if progress.is_over:
            yield _ending(progress, person)
            return
        if time.monotonic() - quiet_since > KEEP_ALIVE_SECONDS:  # a proxy drops a silent connection
            quiet_since = time.monotonic()
            yield ": waiting\n\n"
        await asyncio.sleep(asking.LOOK_EVERY)
    yield _event("error", text="The token is no longer good.")


def _event(name: str, /, **data: object) -> str:
    # ASCII, because some clients split lines at U+2028 too.
    return f"event: {name}\ndata: {json.dumps(jsonable_encoder(data))}\n\n"


def _step_events(step: Step) -> Iterator[str]:
    match step.kind:
        case "text":
            yield _event("text", text=step.data["text"])
        case "thinking" | "note":
            yield _event("step", kind=step.kind, text=step.data["text"])
        case "turn":
            for use in (block for block in step.data["content"] if block["type"] == "tool_use"):
                yield _event("step", kind="call", id=use["id"], name=use["name"], arguments=use["input"])
        case "result":
            outcome = {"content": step.data["content"], "is_error": step.data.get("is_error", False)}
            call = {"id": step.data["call_id"], "name": step.data["name"]}
            yield _event("step", kind="result", **call, **outcome, seconds=round(step.seconds, 3))


def _ending(progress: asking.Progress, person: Person) -> str:
    if reply := progress.run and progress.run.reply:
        return _event("error" if reply.status == "failed" else "done", **reply.summary())
    return _event("error", text=say("web.no_answer", person.language))


@router.get("/watches")
def watches(runtime: Home, person: Bearer) -> list[dict[str, Any]]:
    """The family's watches and your own, as `fareclaw watch list --json` gives them."""
    return [jsonable_encoder(watching.facts(runtime, watch)) for watch in visible_watches(runtime, person)]


@router.get("/watches/{watch_id}/prices", responses={404: {"description": "You have no such watch"}})
def prices(watch_id: int, runtime: Home, person: Bearer) -> Prices:
    """Every day's price of a watched trip."""
    for watch in visible_watches(runtime, person):
        if watch.id == watch_id:
            history = price_history.of(runtime, watch)
            days = [Price(day=day, price=float(price)) for day, price in history.prices.items()]
            return Prices(depart_date=history.departs, currency=history.currency, prices=days)
    raise HTTPException(404, say("watches.unknown", "en", id=watch_id))


@router.get("/health", responses={503: {"description": "The heartbeat is more than five minutes late"}})
def health(runtime: Home, response: Response) -> Health:
    """Whether the database answers and the heartbeat beats. It needs no login."""
    last = marks.get(runtime, marks.HEARTBEAT)
    now = runtime.clock.now()
    if last and (now - datetime.fromisoformat(last)).total_seconds() > LATE_HEARTBEAT_SECONDS:
        response.status_code = 503
        return Health(status="late")
    return Health(status="ok")


@router.get("/docs", include_in_schema=False)
def docs(request: Request) -> Response:
    """Rendered here from the OpenAPI document, since Swagger's page would come from a CDN."""
    return pages.render("api.html", "en", spec=request.app.openapi(), markdown=markup.to_html)
