"""Input past each limit, given to a fresh `fareclaw` whose memory and time are capped."""

import re
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from benchmarks.growth.household import Household
from benchmarks.rig import MIB, Cost, happens
from standins import OWNER, PERTH, Answer, plan, results, text_of

HEADS = ("Limit", "Given", "Outcome", "Time", "Peak memory")
MOST_SECONDS, MOST_BYTES = 30, 512 * MIB
HUGE = 2048 * MIB  # far past the cap, so that reading it whole would fail
PRICES = "origin,destination,depart_date,return_date,observed_date,price,currency\n"
PRICE = "SIN,PER,2027-03-13,,2026-12-01,900,SGD\n"
# A traceback through Fareclaw's files. One from inside `python_repl` is how that tool reports its limit.
CRASH = re.compile(r'File "[^"]+\.py", line|^Unexpected ', re.MULTILINE)

Attempt = Callable[[Household], Cost]


def command(*arguments: str, **settings: str) -> Attempt:
    def attempt(home: Household) -> Cost:
        home.env |= {"FARECLAW_LANGUAGE": "en"} | settings
        return home.attempt(*arguments, most_seconds=MOST_SECONDS, most_bytes=MOST_BYTES)

    return attempt


def with_file(path: str, text: str, then: Attempt, size: int = 0) -> Attempt:
    """With a `size`, the text is followed by a hole, which costs no disk."""

    def attempt(home: Household) -> Cost:
        with home.write(path, text).open("ab") as file:
            file.truncate(size or None)
        return then(home)

    return attempt


def tool(name: str, **arguments: str) -> Attempt:
    """The model makes this call. The output is what the tool tells it."""

    def attempt(home: Household) -> Cost:
        home.use_model(plan((name, arguments), "Done"))
        cost = command("ask", "Please do it.")(home)
        told = [text_of(result) for call in home.world.model_calls for result in results(call["body"])]
        return replace(cost, output="\n".join(told) or cost.output)

    return attempt


def page(answer: Callable[[], Answer], path: str = "/page") -> Attempt:
    def attempt(home: Household) -> Cost:
        home.world.pages[path] = answer()
        home.env["FARECLAW_FETCH_ALLOW"] = "127.0.0.1"
        return tool("fetch_url", url=home.world.url + path)(home)

    return attempt


def packed_page() -> Answer:
    headers = {"content-type": "text/html", "content-encoding": "gzip"}
    packer = zlib.compressobj(wbits=31, strategy=zlib.Z_RLE)
    return Answer(200, b"".join(packer.compress(b" " * MIB) for _ in range(600)) + packer.flush(), headers)


def huge_fare_page(home: Household) -> Cost:
    home.world.fare = lambda query: "x" * 100 * MIB
    return command("ask", PERTH)(home)


def endless_model(home: Household) -> Cost:
    home.use_model(plan(("read_file", {"path": "workspace/SOUL.md"})))
    cost = command("ask", "Go on.")(home)
    return replace(cost, output=f"{len(home.world.model_calls)} calls {cost.output}")


def silent_model(home: Household) -> Cost:
    home.use_model(plan("Done"))
    home.world.model_delay = 60
    return command("ask", "Go on.", FARECLAW_RUN_SECONDS="2")(home)


def spent_tokens(home: Household) -> Cost:
    home.use_model(plan(("read_file", {"path": "workspace/SOUL.md"})))
    cost = command("ask", "Go on.", FARECLAW_DAILY_TOKENS="2000")(home)
    return replace(cost, output=f"{len(home.world.model_calls)} calls {cost.output}")


def spent_pages(home: Household) -> Cost:
    cost = command("ask", "Singapore to Perth in March 2027", FARECLAW_DAILY_PAGES="2")(home)
    return replace(cost, output=f"{len(home.world.searches)} pages {cost.output}")


def importing(text: str, size: int = 0) -> Attempt:
    return with_file("prices.csv", PRICES + text, command("history", "import", "home/prices.csv"), size)


INDEX = command("knowledge", "index")
# The limit, what is given, how, and what shows that the limit held.
CASES: tuple[tuple[str, str, Attempt, str], ...] = (
    ("A request: 4,000 characters", "100,000", command("ask", "x" * 100_000), "4,?000"),
    ("A trip: 9 passengers", "500", command("ask", "Singapore to Perth 2027-03-13, 500 adults"), r"\b9\b"),
    ("A run: 20 model turns", "a model that never stops", endless_model, "^20 calls"),
    ("`FARECLAW_RUN_SECONDS=2`", "a model silent for 60 s", silent_model, "rules"),
    ("`FARECLAW_DAILY_TOKENS=2000`", "1,050 a call", spent_tokens, "^2 calls"),
    ("`FARECLAW_DAILY_PAGES=2`", "a month to search", spent_pages, "^2 pages"),
    ("A fare page: 16 MB", "100 MiB", huge_fare_page, "can't get fares"),
    ("A price file: 50 MB", "2 GiB", importing(PRICE, HUGE), "50 MB"),
    ("A price file: 500,000 rows", "1,200,000", importing(PRICE * 1_200_000), "500,?000"),
    ("A price file's cell: 2,000 characters", "40 million", importing("x" * 40_000_000), "field limit"),
    ("A document: 5 MB", "2 GiB", with_file("knowledge/a.md", "a", INDEX, HUGE), "5 MB"),
    ("A PDF: 20 MB", "2 GiB", with_file("knowledge/a.pdf", "%PDF-1.4", INDEX, HUGE), "20 MB"),
    ("A skill: 256 KB", "2 GiB", with_file("skills/a/SKILL.md", "a", command("skills", "list"), HUGE), "256"),
    (
        "A workspace file: 5 MB",
        "2 GiB",
        with_file("workspace/MEMORY.md", "a", tool("read_file", path="workspace/MEMORY.md"), HUGE),
        "5 MB",
    ),
    ("A memory: 300 characters", "1 million", tool("remember", text="x" * 10**6, scope="family"), "300"),
    (
        "MEMORY.md: 100,000 characters",
        "1 million",
        with_file("workspace/MEMORY.md", "- A fact.\n" * 10**5, tool("remember", text="x", scope="family")),
        "100,?000",
    ),
    ("A URL: 2,000 characters", "50,000", page(lambda: Answer(200, "x"), "/" + "x" * 50_000), "2,?000"),
    ("A web page: 5 MB", "100 MiB", page(lambda: Answer(200, "x" * 100 * MIB)), "5 MB"),
    ("A web page: 5 MB", "600 MiB, gzipped", page(packed_page), "5 MB"),
    ("A web page: 30,000 tags", "400,000", page(lambda: Answer(200, "<p>x</p>" * 400_000)), r"of 90\d{3}\b"),
    ("A web page: 5 redirects", "a loop", page(lambda: Answer(302, "", {"location": "/page"})), "5 times"),
    ("Python: 128 MiB", "10 GB", tool("python_repl", code="'x' * 10**10"), "(?i)memory"),
    ("Python: 5 s", "an endless loop", tool("python_repl", code="while True: pass"), "(?i)time|second"),
    (
        "Python: 1 MB printed",
        "endless",
        tool("python_repl", code="while True: print('x' * 999)"),
        "> 1000000 bytes|printed too much",
    ),
    ("Shell: 1 MB printed", "endless", tool("terminal", command="yes"), "printed too much"),
)


def outcome(cost: Cost, words: str) -> str:
    if cost.status >= 128 or CRASH.search(cost.output):
        return f"**failed** (exit {cost.status})"
    return "held" if re.search(words, cost.output) else f"**unclear:** {cost.output[-200:]!r}"


def flood() -> Sequence[object]:
    """The one limit that needs `serve`, which runs with no cap."""
    with Household() as home:
        del home.env["FARECLAW_QUESTIONS_PER_HOUR"]
        home.use_model(plan("Hello"))
        home.start("serve")
        began = time.monotonic()
        for number in range(1000):
            home.world.say(f"Question {number}", chat_id=OWNER, user=OWNER)
        happens(lambda: not home.world.updates and len(home.world.model_calls) >= 10, MOST_SECONDS)
        seconds, answered = time.monotonic() - began, len(home.world.model_calls)
        said = "held" if answered == 10 and not home.world.updates else f"**{answered} answered**"
        peak = home.status("VmHWM") / 1024
    return "A person: 10 questions at once", "1,000", said, f"{seconds:.1f} s", f"{peak:.0f} MiB"


def rows(quick: bool) -> Iterator[Sequence[object]]:
    for limit, given, attempt, words in CASES[::5] if quick else CASES:
        with Household() as home:
            cost = attempt(home)
        yield limit, given, outcome(cost, words), f"{cost.seconds:.1f} s", f"{cost.peak:.0f} MiB"
    yield flood()
