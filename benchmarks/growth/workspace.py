"""A request's cost with a family's usual memory, skills and documents, and with ten times as much."""

import random
import time
from collections.abc import Iterator, Sequence
from statistics import median

from agent import run_agent
from benchmarks.growth.household import Household
from data.request import Request
from data.runtime import Runtime
from standins import plan, results

HEADS = (
    "Entries, skills, documents",
    "Request",
    "An answer",
    "With `remember`",
    "With a search",
    "First index",
)
USUAL = (100, 10, 200)
WORDS = [f"word{number}" for number in range(5000)] + [chr(0x4E00 + n) + chr(0x5E00 + n) for n in range(1000)]


def furnish(home: Household, entries: int, skills: int, documents: int) -> None:
    draw = random.Random(0)

    def words(count: int) -> str:
        return " ".join(draw.choices(WORDS, k=count))

    home.write("workspace/MEMORY.md", "".join(f"- {words(6)}\n" for _ in range(entries)))
    for number in range(skills):
        home.write(f"skills/skill-{number}/SKILL.md", f"---\ndescription: {words(20)}\n---\n{words(300)}")
    for number in range(documents):
        home.write(f"knowledge/{number % 20}/{number}.md", "\n\n".join(words(80) for _ in range(5)))


def milliseconds(home: Household, runtime: Runtime, *calls: tuple[str, dict[str, str]]) -> float:
    """One request's CPU time, the stand-in model's included. Each starts a conversation of its own."""
    home.world.model = plan(*calls, "Done")
    began = time.process_time()
    reply = run_agent(Request(text="hi", thread=home.world.next_id()), runtime=runtime)
    spent = time.process_time() - began
    done = results(home.world.model_calls[-1]["body"])
    assert "Done" in reply.text and len(done) == len(calls) and not any("is_error" in each for each in done)
    return 1000 * spent


def rows(quick: bool) -> Iterator[Sequence[object]]:
    runs = range(3 if quick else 21)
    for times in (1, 10):
        with Household() as home:
            sizes = [size * times for size in USUAL]
            furnish(home, *sizes)
            indexed = home.run("knowledge", "index")
            home.use_model(plan("Done"))
            with home.runtime() as runtime:
                medians = [
                    median(milliseconds(home, runtime, *calls(number)) for number in runs)
                    for calls in (
                        lambda _: [],
                        lambda number: [("remember", {"text": f"Fact {number}", "scope": "family"})],
                        lambda number: [
                            ("search_knowledge_base", {"query": f"word{number} word77 word4000"})
                        ],
                    )
                ]
            yield (
                ", ".join(map(str, sizes)),
                f"{home.world.model_calls[0]['bytes']:,} B",
                *(f"{each:.1f} ms" for each in medians),
                f"{indexed.cpu:.1f} s",
            )
