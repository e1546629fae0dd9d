"""Fareclaw beside nanobot: python -m benchmarks.peer. `docs/benchmarks.md` has the method."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import TypeVar

from platformdirs import user_cache_path

from benchmarks import rig
from benchmarks.peer import installs, lost_jobs
from benchmarks.peer.lost_jobs import Morning
from benchmarks.peer.rivals import Fareclaw, Nanobot, Rival
from benchmarks.rig import Cost, Program
from standins import OWNER, PERTH, plan, results, text_of, until

T = TypeVar("T")
Row = Sequence[str]
TOOL_CALLS = 15
SETTLE_SECONDS = 2
SDK_ALONE = "import gc, os; gc.disable(); import anthropic; os._exit(0)"  # as fast as it can be


def row(name: str, unit: str, theirs: float, ours: float, target: float | None = None) -> Row:
    digits = {"s": 2, "ms": 1}.get(unit, 0)
    verdict = f"{target:g}×, {'met' if ours <= theirs * target else '**missed**'}" if target else ""
    figures = (f"{figure:,.{digits}f} {unit}" for figure in (theirs, ours))
    return name, *figures, f"{ours / theirs:.2f}×", verdict


def seconds(costs: list[Cost]) -> float:
    return median(cost.seconds for cost in costs)


def peak(costs: list[Cost]) -> float:
    return median(cost.peak for cost in costs)


class Comparison:
    def __init__(self, installed: installs.Installs, runs: int, tokenizer: Path | None) -> None:
        self.installed, self.runs, self.tokenizer = installed, runs, tokenizer

    @contextmanager
    def rivals(self, *, telegram: bool = False) -> Iterator[tuple[Nanobot, Fareclaw]]:
        peer = self.installed.peer_with_telegram if telegram else self.installed.peer
        with Nanobot(peer, self.tokenizer) as theirs, Fareclaw(self.installed.fareclaw) as ours:
            yield theirs, ours

    def in_turn(self, *measures: Callable[[], T]) -> list[list[T]]:
        """Each measure's runs, taken alternately. A first round sets the homes up and is not counted."""
        rounds = [[measure() for measure in measures] for _ in range(self.runs + 1)]
        return [list(column) for column in zip(*rounds[1:], strict=True)]

    def size(self) -> Iterator[Row]:
        pair = self.installed.peer, self.installed.fareclaw
        theirs, ours = map(installs.size, pair)
        yield row("Installed size, no extras", "MiB", theirs, ours, 0.8)
        theirs, ours = (installs.size(each, bytecode=False) for each in pair)
        yield row("The same, without bytecode", "MiB", theirs, ours, 0.8)

    def answers(self) -> Iterator[Row]:
        with (
            self.rivals() as (peer, claw),
            Fareclaw(self.installed.fareclaw) as keyless,
            Program(self.installed.peer / "bin/python", "-c", SDK_ALONE) as their_sdk,
            Program(self.installed.fareclaw / "bin/python", "-c", SDK_ALONE) as our_sdk,
        ):
            del keyless.env["ANTHROPIC_API_KEY"]
            theirs, ours, by_rules, *sdks = self.in_turn(
                lambda: peer.ask("hi", "Hello"),
                lambda: claw.ask("hi", "Hello"),
                lambda: ask_a_fare(keyless),
                their_sdk.run,
                our_sdk.run,
            )
            sent = [rival.world.model_calls[0]["bytes"] for rival in (peer, claw)]
        yield row('Request for "hi", default tools on', "B", sent[0], sent[1], 0.35)
        yield row("Cold one-shot answer, rules planner", "s", seconds(theirs), seconds(by_rules), 0.35)
        yield row("Cold one-shot answer, model", "s", seconds(theirs), seconds(ours), 1)
        yield row("Importing its version of Anthropic's SDK, alone", "s", seconds(sdks[0]), seconds(sdks[1]))
        yield row("Peak memory of that answer, rules planner", "MiB", peak(theirs), peak(by_rules))
        yield row("Peak memory of that answer, model", "MiB", peak(theirs), peak(ours))

    def tools(self) -> Iterator[Row]:
        def afresh() -> tuple[float, float]:
            with self.rivals() as (peer, claw):
                return time_a_tool_call(peer), time_a_tool_call(claw)

        theirs, ours = zip(*(afresh() for _ in range(self.runs)), strict=True)
        yield row("Own time per tool call, every turn stored", "ms", median(theirs), median(ours), 0.25)

    def idle(self) -> Iterator[Row]:
        def afresh() -> tuple[float, ...]:
            with self.rivals(telegram=True) as (peer, claw):
                return *idle_memory(peer), *idle_memory(claw)

        samples = [afresh() for _ in range(self.runs // 5 + 1)]
        theirs, theirs_after, ours, ours_after = map(median, zip(*samples, strict=True))
        yield row("Idle memory, polling Telegram", "MiB", theirs, ours, 0.55)
        yield row("The same, after a model call", "MiB", theirs_after, ours_after)

    def tick(self) -> Iterator[Row]:
        environment = self.installed.fareclaw
        with Program(environment / "bin/python") as python, Fareclaw(environment) as claw:
            claw.run("watch", "add", PERTH)
            pair = (
                lambda: python.run("-c", "import pydantic_settings, sqlite_utils"),
                lambda: claw.run("tick"),
            )
            costs = self.in_turn(*pair * 2)
        floor, ticks = costs[0] + costs[2], costs[1] + costs[3]
        yield row("`tick` with nothing due", "s", seconds(floor), seconds(ticks), 1.5)

    def jobs(self) -> Iterator[Row]:
        starting, faults = threading.Lock(), lost_jobs.FAULTS
        with ExitStack() as stack, ThreadPoolExecutor(2 * len(faults)) as pool:
            pairs = [stack.enter_context(self.rivals(telegram=True)) for _ in faults]
            mornings = [Morning(rival, starting) for side in zip(*pairs, strict=True) for rival in side]
            list(pool.map(Morning.prepare, mornings))
            outcomes = list(pool.map(Morning.outcome, mornings, [*faults.values()] * 2))
        sides = outcomes[: len(faults)], outcomes[len(faults) :]
        yield from zip(faults, *sides, strict=True)
        yield "Lost (the target is 0)", *map(lost_jobs.tally, sides)


def ask_a_fare(claw: Fareclaw) -> Cost:
    """An hour later each time, so that the page is fetched and not recalled."""
    searches = len(claw.world.searches)
    claw.set_clock(f"2026-12-26T{searches:02}:00:00+08:00")
    cost = claw.ask(PERTH, "1,380")
    assert len(claw.world.searches) == searches + 1
    return cost


def time_a_tool_call(rival: Rival) -> float:
    """Median milliseconds from the model's answer to the next request, over reads of small files."""
    paths = [rival.readable(f"note-{n}.md", f"Note number {n}.") for n in range(TOOL_CALLS)]
    rival.world.model = plan(*(("read_file", {"path": path}) for path in paths), "Finished")
    rival.ask("Read my notes.", "Finished")
    read = [text_of(result) for result in results(rival.world.model_calls[-1]["body"])]
    assert len(read) == TOOL_CALLS and all("Note number" in text for text in read), read
    return 1000 * median(later[0] - earlier[1] for earlier, later in pairwise(rival.world.spans))


def idle_memory(rival: Rival) -> tuple[float, float]:
    rival.serve()
    time.sleep(SETTLE_SECONDS)
    before = rival.resident()
    assert not rival.world.model_calls
    rival.world.say("hi", chat_id=OWNER, user=OWNER)
    until(lambda: rival.world.showing("Hello"), 60)
    time.sleep(SETTLE_SECONDS)
    after = rival.resident()
    rival.kill()
    return before, after


TABLES = {
    ("Measure", "nanobot", "Fareclaw", "Ratio", "At most"): ("answers", "tools", "idle", "size"),
    ("Measure", "Importing pydantic-settings and sqlite-utils", "Fareclaw", "Ratio", "At most"): ("tick",),
    ("Fault at the job's time", "nanobot", "Fareclaw"): ("jobs",),
}


def main() -> None:
    parser = rig.options(__doc__, (part for parts in TABLES.values() for part in parts))
    parser.add_argument("--cache", type=Path, default=user_cache_path("fareclaw-benchmarks"))
    parser.add_argument("--tokenizer", type=Path, help="a tiktoken cache folder that holds cl100k_base")
    chosen = parser.parse_args()
    print(rig.machine())
    tokenizer = chosen.tokenizer and chosen.tokenizer.resolve()
    comparison = Comparison(installs.install(chosen.cache.resolve()), 1 if chosen.quick else 15, tokenizer)
    for heads, parts in TABLES.items():
        if wanted := [part for part in parts if not chosen.only or part in chosen.only]:
            rig.table(heads, (each for part in wanted for each in getattr(comparison, part)()))


if __name__ == "__main__":
    main()
