"""The commands that touch prices, with one year of them stored and with ten."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from statistics import median

from benchmarks.growth import watches
from benchmarks.growth.household import PLACES, TODAY, Household
from benchmarks.rig import Cost
from standins import PERTH

HEADS = ("Prices", "Database", "`ask` a fare", "`tick`, 20 watches", "`history import`", "`history export`")
A_DAY = 40
WATCHED_DAYS = 120


def price_file(years: int) -> str:
    """Each day 40 trips are being watched, each for its last 120 days."""
    lines = ["origin,destination,depart_date,return_date,observed_date,price,currency"]
    for ago in range(1, 365 * years + 1):
        seen = TODAY - timedelta(ago)
        for slot in range(A_DAY):
            leaves = seen + timedelta(1 + (ago + 3 * slot) % WATCHED_DAYS)
            price = 900 + (ago * 7 + slot * 13) % 500
            lines.append(
                f"SIN,{PLACES[slot % len(PLACES)]},{leaves},{leaves + timedelta(8)},{seen},{price},SGD"
            )
    return "\n".join(lines)


def shown(*costs: Cost) -> str:
    return f"{median(cost.cpu for cost in costs):.2f} s, {median(cost.peak for cost in costs):.0f} MiB"


def rows(quick: bool) -> Iterator[Sequence[object]]:
    for years in (1, 2) if quick else (1, 10):
        with Household() as home:
            imported = home.run("history", "import", home.write("prices.csv", price_file(years)))
            exported = home.run("history", "export")
            stored = home.stored()
            watches.watch(home, 20)
            asked, ticked = [], []
            for day in range(1, 2 if quick else 4):
                home.on_day(day)
                asked.append(home.run("ask", PERTH, expect="1,380"))
                ticked.append(home.run("tick"))
            count = exported.output.count(",SGD")
            assert count == 365 * years * A_DAY
            figures = shown(*asked), shown(*ticked), shown(imported), shown(exported)
            yield f"{years} × 365 days: {count:,}", f"{stored:.1f} MiB", *figures
