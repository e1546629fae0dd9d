"""Google Flights' page and SerpApi, with made-up fares in the real structure.

`world.fare(query)` decides Google's answer: a price, `Fares(...)`, a whole page, `(status, body)` or
`HANG_UP`. `Fares()` is "no flights" and `Fares(Offer(None))` is "no prices". `world.serpapi` is such an
answer, or a function of the query that gives one. A query, as kept in `world.searches`, looks like

    {"legs": [{"date": "2027-03-13", "from": ["SIN"], "to": ["PER"], "stops": None}, ...],
     "people": [1, 1, 2], "cabin": 1, "trip": 1, "currency": "SGD"}

`world.serpapi_searches` keeps SerpApi's parameters as they were sent.
"""

import base64
import json
from dataclasses import dataclass
from datetime import datetime, timedelta

from standins.server import SHARED, Answer, Refused

DAY = 86_400
SEARCHER_OFFSET = 8 * 3600  # history is dated at midnight where the searcher is: Singapore
HUBS = ("KUL", "CGK", "DPS")
CONSENT_PAGE = (
    '<html><title>Before you continue</title><form action="https://consent.google.com/save"></form>'
)
CAPTCHA_PAGE = '<html><form id="captcha-form">Our systems have detected unusual traffic.</form></html>'


@dataclass(frozen=True)
class Offer:
    price: float | None
    airline: str = "Scoot"
    code: str = "TR"
    departs: str = "08:15"
    minutes: int = 315  # the whole journey, layovers included
    layovers: tuple = ()  # minutes at each stop

    def segments(self, leg):
        """(from, to, departs, arrives) of each hop, all in one time zone."""
        airports = [leg["from"][0], *HUBS[: len(self.layovers)], leg["to"][0]]
        start = datetime.fromisoformat(f"{leg['date']}T{self.departs}")
        end = start + timedelta(minutes=self.minutes)
        hop = timedelta(minutes=(self.minutes - sum(self.layovers)) // (len(self.layovers) + 1))
        for number, wait in enumerate(self.layovers):
            yield airports[number], airports[number + 1], start, start + hop
            start += hop + timedelta(minutes=wait)
        yield airports[-2], airports[-1], start, end


class Fares:
    """`history` is one price a day, oldest first, ending yesterday. `currency` overrides the query's."""

    def __init__(self, *offers, history=(), typical=None, currency=None):
        self.offers = [offer if isinstance(offer, Offer) else Offer(offer) for offer in offers]
        self.history, self.typical, self.currency = list(history), typical, currency

    def matching(self, leg):
        return [offer for offer in self.offers if leg["stops"] is None or len(offer.layovers) <= leg["stops"]]

    def points(self, now):
        """The history as [epoch seconds, price], with today's cheapest at its end, as Google has it."""
        if not self.history:
            return None
        today = min((offer.price for offer in self.offers if offer.price), default=self.history[-1])
        first = now - (now + SEARCHER_OFFSET) % DAY - len(self.history) * DAY
        return [[first + n * DAY, price] for n, price in enumerate([*self.history, today])]


def as_fares(answer):
    if isinstance(answer, int | float):
        return Fares(Offer(answer), Offer(answer + 300, "Singapore Airlines", "SQ", "09:30"))
    return answer


# Google Flights


def varint(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


def fields(data):
    found, at = {}, 0
    while at < len(data):
        key, at = varint(data, at)
        value, at = varint(data, at)
        if key & 7 == 2:
            value, at = data[at : at + value], at + value
        found.setdefault(key >> 3, []).append(value)
    return found


def read_leg(data):
    leg = fields(data)
    origins, destinations = ([fields(place)[2][0].decode() for place in leg[side]] for side in (13, 14))
    return {"date": leg[2][0].decode(), "from": origins, "to": destinations, "stops": leg.get(5, [None])[0]}


def read_query(params):
    top = fields(base64.urlsafe_b64decode(params["tfs"] + "==="))
    people = [kind for value in top[8] for kind in (value if isinstance(value, bytes) else [value])]
    legs = [read_leg(leg) for leg in top[3]]
    currency = params.get("curr", "USD")
    return {
        "legs": legs,
        "people": sorted(people),
        "cabin": top[9][0],
        "trip": top[19][0],
        "currency": currency,
    }


def sparse(length, items):
    return [items.get(index) for index in range(length)]


def day(moment):
    return [moment.year, moment.month, moment.day]


def clock(moment):
    """Google drops zeros: [9] is 09:00 and [null, 40] is 00:40."""
    return [moment.hour or None, moment.minute] if moment.minute else [moment.hour or None]


def google_segment(offer, origin, destination, departs, arrives):
    minutes = (arrives - departs) // timedelta(minutes=1)
    where = {3: origin, 6: destination, 22: [offer.code, "8", None, offer.airline]}
    when = {8: clock(departs), 10: clock(arrives), 11: minutes, 20: day(departs), 21: day(arrives)}
    return sparse(33, where | when)


def google_row(offer, leg, currency):
    hops = list(offer.segments(leg))
    departs, arrives = hops[0][2], hops[-1][3]
    flight = [offer.code, [offer.airline], [google_segment(offer, *hop) for hop in hops]]
    flight += [leg["from"][0], day(departs), clock(departs), leg["to"][0], day(arrives), clock(arrives)]
    stops = [[wait, hub, hub] for wait, hub in zip(offer.layovers, HUBS, strict=False)]
    flight += [offer.minutes, None, None, False, stops or None]
    priced = offer.price is not None
    token = b"\n\x04made" + (b"\x1a\x07\x10\x02\x1a\x03" + currency.encode() if priced else b"")
    return sparse(
        11, {0: flight, 1: [[None, offer.price] if priced else [], base64.b64encode(token).decode()]}
    )


def google_payload(fares, query, now):
    leg = query["legs"][0]
    rows = [google_row(offer, leg, fares.currency or query["currency"]) for offer in fares.matching(leg)]
    top, other = ([group, None, False, False, [1]] if group else None for group in (rows[:1], rows[1:]))
    insights = {}
    if fares.typical:
        insights |= {4: [None, fares.typical[0]], 5: [None, fares.typical[1]]}
    if points := fares.points(now):
        insights[10] = [[[instant * 1000, price] for instant, price in points]]
    search = [None, [[now * 10**6, 1, 1]]]
    places = [[[[[code, 0], f"{code} Airport"] for code in leg[side]] for side in ("from", "to")]]
    return sparse(31, {0: search, 1: places, 2: top, 3: other, 5: sparse(13, insights) if insights else None})


def script(payload):
    return f"AF_initDataCallback({{key: 'ds:1', hash: '9', data:{json.dumps(payload)}, sideChannel: {{}}}});"


def page(body):
    other = "AF_initDataCallback({key: 'ds:0', hash: '1', data:[null,[]], sideChannel: {}});"
    return f'<!doctype html><html><script nonce="n">{other}</script><script nonce="n">{body}</script></html>'


def recorded(name):
    """A page around a real payload. Ask for the `shared` fixture first."""
    text = (SHARED / "google" / name).read_text()
    return page(text if name.endswith(".txt") else script(json.loads(text)))


# SerpApi


def read_serpapi_query(params):
    trip = int(params.get("type", 1))
    if params["engine"] != "google_flights" or (trip == 1) != ("return_date" in params):
        raise Refused("`return_date` goes with `type` 1, and only with it")
    there, back = params["departure_id"].split(","), params["arrival_id"].split(",")
    stops = int(params["stops"]) - 1 if int(params.get("stops", 0)) else None
    legs = [{"date": params["outbound_date"], "from": there, "to": back, "stops": stops}]
    if trip == 1:
        legs.append({"date": params["return_date"], "from": back, "to": there, "stops": stops})
    people = [1] * int(params.get("adults", 1)) + [2] * int(params.get("children", 0))
    people += [4] * int(params.get("infants_on_lap", 0))
    cabin, currency = int(params.get("travel_class", 1)), params.get("currency", "USD")
    return {"legs": legs, "people": people, "cabin": cabin, "trip": trip, "currency": currency}


def serpapi_row(offer, leg):
    hops = [
        {
            "departure_airport": {"id": origin, "time": f"{departs:%Y-%m-%d %H:%M}"},
            "arrival_airport": {"id": destination, "time": f"{arrives:%Y-%m-%d %H:%M}"},
            "airline": offer.airline,
            "flight_number": f"{offer.code} 8",
        }
        for origin, destination, departs, arrives in offer.segments(leg)
    ]
    layovers = [{"duration": wait, "id": hub} for wait, hub in zip(offer.layovers, HUBS, strict=False)]
    return present(flights=hops, layovers=layovers, total_duration=offer.minutes, price=offer.price)


def serpapi_payload(fares, query, now):
    leg = query["legs"][0]
    rows = [serpapi_row(offer, leg) for offer in fares.matching(leg)]
    return present(
        search_metadata={"status": "Success"},
        search_parameters={"engine": "google_flights", "currency": fares.currency or query["currency"]},
        best_flights=rows[:1],
        other_flights=rows[1:],
        price_insights=present(typical_price_range=fares.typical, price_history=fares.points(now)),
        search_information=None if rows else {"flights_results_state": "Fully empty"},
        error=None if rows else "Google Flights hasn't returned any results for this query.",
    )


def present(**items):
    return {name: value for name, value in items.items() if value}


class FareSites:
    def __init__(self):
        self.fare = lambda query: 1380
        self.serpapi = (429, {"error": "Your account has run out of searches."})
        self.searches, self.serpapi_searches = [], []
        self.google_hits = []

    def google(self, hit):
        query = read_query(hit.query)
        if len(query["people"]) > 9 or len(query["legs"]) != {1: 2, 2: 1}[query["trip"]]:
            raise Refused("too many passengers, or legs that do not match the kind of trip")
        self.google_hits.append(hit)
        self.searches.append(query)
        answer = as_fares(self.fare(query))
        if isinstance(answer, Fares):
            answer = page(script(google_payload(answer, query, self.date)))
        return Answer(200, answer) if isinstance(answer, str) else answer

    def serpapi_search(self, hit):
        self.serpapi_searches.append(hit.query)
        if not hit.query.get("api_key"):
            return Answer(401, {"error": "Invalid API key."})
        query = read_serpapi_query(hit.query)
        answer = as_fares(self.serpapi(query) if callable(self.serpapi) else self.serpapi)
        return Answer(200, serpapi_payload(answer, query, self.date)) if isinstance(answer, Fares) else answer
