"""Whether a daily 09:00 job's answer reaches the chat when something goes wrong at 09:00."""

import threading
import time
from collections.abc import Callable
from typing import Any

from benchmarks.peer.rivals import Rival
from benchmarks.rig import happens
from standins import ApiError, plan

ANSWER = "Good morning, all is well."
LEAD = 20  # seconds on the clock before the slot, to start up in
OUTAGE = 20
PATIENCE = 12


class Morning:
    def __init__(self, rival: Rival, starting: threading.Lock) -> None:
        self.rival, self.world, self._starting = rival, rival.world, starting

    def prepare(self) -> None:
        self.rival.set_clock(_at("08:00:00"))
        self.rival.schedule("Write the family a greeting.", "0 9 * * *")
        self.world.model = plan(ANSWER)
        self.world.model_calls.clear()

    def outcome(self, fault: Callable[["Morning"], bool]) -> str:
        """After the fault the program runs on for a while, and gets one more start half an hour later."""
        if not fault(self):
            return "not reproduced"
        if self._arrives():
            return "delivered"
        self.rival.stop()
        self._serve("09:30:00")
        if self._arrives():
            return "delivered by 09:30"
        return "lost; the chat saw an error" if self.world.showing("Error") else "lost"

    def no_fault(self) -> bool:
        return self._job_begins()

    def kill(self) -> bool:
        self.world.model_delay = 60
        began = self._job_begins()
        self.rival.kill()
        self.world.model_delay = 0
        self._serve("09:01:00")
        return began

    def downtime(self) -> bool:
        self._serve("09:10:00")
        return True

    def overloaded(self) -> bool:
        self.world.model = plan(ApiError(529))
        began = self._job_begins()
        time.sleep(OUTAGE)
        self.world.model = plan(ANSWER)
        return began

    def bad_gateway(self) -> bool:
        self.world.telegram_status = 502
        tried = self._job_begins() and happens(lambda: any(map(_holds_answer, self.world.calls)), PATIENCE)
        time.sleep(OUTAGE)
        self.world.telegram_status = 200
        return tried

    def _serve(self, clock: str) -> None:
        with self._starting:  # one at a time, so that none is late for its slot
            self.rival.set_clock(_at(clock))
            self.rival.serve()

    def _job_begins(self) -> bool:
        self._serve(f"08:59:{60 - LEAD}")
        return happens(lambda: self.world.model_calls, LEAD + 60)

    def _arrives(self) -> bool:
        return happens(lambda: self.world.showing(ANSWER), PATIENCE)


FAULTS: dict[str, Callable[[Morning], bool]] = {
    "None (the control)": Morning.no_fault,
    "Killed during the model call, started again at 09:01": Morning.kill,
    "Not running until 09:10": Morning.downtime,
    f"The model answers 529 for {OUTAGE} s": Morning.overloaded,
    f"Telegram answers 502 to sends for {OUTAGE} s": Morning.bad_gateway,
}


def tally(outcomes: list[str]) -> str:
    """The first outcome is the control's: if that job did not arrive, the others show nothing."""
    control, *faults = outcomes
    if control != "delivered":
        return "unknown: the control failed"
    tried = [outcome for outcome in faults if outcome != "not reproduced"]
    return f"{sum(outcome.startswith('lost') for outcome in tried)} of {len(tried)}"


def _at(clock: str) -> str:
    return f"2026-12-26T{clock}+08:00"


def _holds_answer(call: tuple[str, dict[str, Any]]) -> bool:
    return ANSWER in call[1].get("text", "")
