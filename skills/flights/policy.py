"""Buy or wait: the one policy behind the rules planner's verdict, the news test and `backtest`."""

from collections.abc import Mapping
from datetime import date, timedelta
from decimal import ROUND_FLOOR, Decimal
from statistics import median
from typing import Literal

from data.fares import Verdict
from data.record import Record
from skills.flights.trend import ENOUGH_DAYS

Why = Literal[
    "little_history",  # unsure: under a week of prices, and there is still time
    "deadline",  # buy: the day to decide by has come, and fares mostly climb from here
    "cheap",  # buy: far enough under this trip's usual price, for the time that is left
    "not_cheap",  # wait: not low enough yet, and there is time for a drop
]


class Advice(Record):
    verdict: Verdict
    why: Why
    target: Decimal  # a round price at or under which it would say buy; under today's unless it says buy
    decide_by: date  # never before today


def advise(prices: Mapping[date, Decimal], today: date, departs: date) -> Advice:
    """`prices` must include today's. Later days are ignored."""
    seen = [price for day, price in prices.items() if day <= today]
    price, decide_by = prices[today], max(today, departs - timedelta(21))
    target = (median(seen) * Decimal("0.9")).to_integral_value(ROUND_FLOOR)
    if decide_by == today:
        return Advice(verdict="buy", why="deadline", target=price, decide_by=decide_by)
    if len(seen) < ENOUGH_DAYS:
        return Advice(
            verdict="unsure", why="little_history", target=min(target, price - 1), decide_by=decide_by
        )
    if price <= target:
        return Advice(verdict="buy", why="cheap", target=target, decide_by=decide_by)
    return Advice(verdict="wait", why="not_cheap", target=target, decide_by=decide_by)
