"""What a card told a chat, kept so that a watch starts from it and does not announce it again."""

from datetime import timedelta

from data import chats, watches
from data.fares import Finding
from data.request import Request
from data.runtime import Runtime
from data.watches import Watch
from memory import prices
from skills.flights import news, watching
from skills.flights.judge import judge

STANDS_FOR = timedelta(days=2)


def note(runtime: Runtime, request: Request, finding: Finding) -> None:
    if not finding.fare:
        return
    watch = watching.watch_of(runtime, request, finding.trip)
    told = news.telling(judge(runtime, finding.fare, watch), verdict=finding.verdict)
    watches.note_card(runtime, chats.for_alerts(runtime, request.chat), finding.trip_id, told)
    if watch:
        start_from_card(runtime, watch)


def start_from_card(runtime: Runtime, watch: Watch) -> None:
    since = runtime.clock.now() - STANDS_FOR
    if not watch.told and (
        told := watches.last_card(runtime, watch.chat, prices.trip_id(runtime.db, watch.trip), since)
    ):
        watches.change(runtime, watch, told=told)
