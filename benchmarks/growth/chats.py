"""Many chats asking `serve` at once, with a model that takes a second."""

import time
from collections.abc import Iterator, Sequence
from statistics import median

from benchmarks.growth.household import Household
from benchmarks.rig import happens
from standins import plan

HEADS = ("Chats at once", "Server", "Median wait", "Worst wait", "Lost", "CPU a question", "Peak memory")
REST_SECONDS = 1  # for Telegram's first burst to be free again


def waits(home: Household, chats: list[int]) -> list[float]:
    """Seconds from each chat's question to its answer, leaving out those that never came."""
    world = home.world
    world.sent.clear()
    began = time.perf_counter()
    with world.lock:
        for chat in chats:
            world.say("hi", chat_id=chat, user=chat)
    happens(lambda: len(world.showing("Hello")) >= len(chats), 60)
    answered = {message["chat"]: message["at"] - began for message in world.showing("Hello")}
    return list(answered.values())


def rows(quick: bool) -> Iterator[Sequence[object]]:
    for count in (10, 100):
        with Household() as home:
            chats = home.admit(count)
            home.use_model(plan("Hello"))
            home.world.model_delay = 1
            home.start("serve")
            for state in ("just started", "warm"):
                time.sleep(REST_SECONDS)
                cpu = home.cpu()
                seconds = waits(home, chats)
                yield (
                    count,
                    state,
                    f"{median(seconds):.1f} s",
                    f"{max(seconds):.1f} s",
                    count - len(seconds),
                    f"{1000 * (home.cpu() - cpu) / count:.0f} ms",
                    f"{home.status('VmHWM') / 1024:.0f} MiB",
                )
