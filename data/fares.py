"""What a fare source answers, and what is kept of it."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from data.record import Record
from data.trip import Trip

Verdict = Literal["buy", "wait", "unsure"]


class Flight(Record):
    """One offer. On a round trip the price covers both ways, and the rest describes the outbound only."""

    price: Decimal | None  # for the whole party
    airlines: tuple[str, ...]
    airline_codes: tuple[str, ...]  # IATA, one a segment
    origin: str
    destination: str
    departs: datetime  # local and naive, as on a ticket
    arrives: datetime
    minutes: int
    layovers: tuple[int, ...] = ()  # minutes at each stop


class Quote(Record):
    """One page of offers for a trip on exact dates. No flights at all is an answer too."""

    source: str
    url: str  # where a person can book
    checked_at: datetime
    currency: str  # the page's own, which may not be the one asked for
    flights: tuple[Flight, ...] = ()
    typical: tuple[Decimal, Decimal] | None = None
    history: tuple[tuple[date, Decimal], ...] = ()  # the source's own, oldest first, before today


class DayPrice(Record):
    """The cheapest fare of a trip on exact dates, on one day."""

    trip: Trip
    day: date
    price: Decimal
    currency: str
    source: str
