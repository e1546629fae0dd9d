"""Alerts for relatives without Telegram, through Apprise: ntfy, Bark, e-mail, WeCom and the rest."""

import logging
from datetime import timedelta
from importlib.util import find_spec

from data import chats, faults, outbox
from data.message import Message
from data.outbox import Parcel
from data.runtime import Runtime
from gateway import notices
from gateway.waiting import in_thread

FAULT = "channel:push"
LONGEST_PAUSE = 900
# Apprise does not tell an outage from a refusal, so time decides.
TRIES_FOR = timedelta(days=1)


async def send(runtime: Runtime, parcel: Parcel) -> None:
    if not (url := chats.push_urls(runtime).get(parcel.chat)):
        notices.set_aside(runtime, parcel, "Its URL is no longer in FARECLAW_PUSH_URLS.")
    elif problem := await in_thread(lambda: _push(url, parcel.message)):
        faults.broke(runtime, FAULT, f"{parcel.chat}: {problem}")
        if parcel.tries and runtime.clock.now() - parcel.created_at > TRIES_FOR:
            notices.set_aside(runtime, parcel, problem)
        else:
            outbox.back_off(runtime, parcel, problem, LONGEST_PAUSE)
    else:
        outbox.part_sent(runtime, parcel)
        if not any(chat.startswith("push:") for chat in outbox.failing_chats(runtime)):
            faults.works(runtime, FAULT)


def _push(url: str, message: Message) -> str | None:
    """What went wrong, if anything did."""
    if not find_spec("apprise"):
        return "Apprise is not installed; install Fareclaw with its `push` extra."
    from apprise import Apprise, NotifyFormat

    logging.getLogger("apprise").disabled = True  # its lines quote pieces of the secret URL
    service = Apprise()
    if not service.add(url):
        return "Apprise does not understand this URL in FARECLAW_PUSH_URLS."
    links = [f"{button.label}: {button.url}" for row in message.buttons for button in row if button.url]
    body = "\n".join([message.whole_text, *links])
    body_format = NotifyFormat.MARKDOWN if message.markdown else NotifyFormat.TEXT
    sent = service.notify(body, title="Fareclaw", body_format=body_format)
    return None if sent else "The push service could not be reached, or refused the message."
