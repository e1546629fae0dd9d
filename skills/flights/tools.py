"""The four fare tools. The planner chooses and judges; code saves the prices and fills in the figures."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from data import places, watches
from data.errors import FareclawError
from data.fares import Fare, Finding, Verdict
from data.locales import say
from data.trip import Cabin, Limits, Trip
from memory import conversation, prices
from skills.flights import amounts, describe, pictures, watching
from skills.flights.arguments import LimitsArgument
from skills.flights.judge import Judgement, judge
from skills.flights.limits import family_defaults
from skills.flights.pages import currency_for
from skills.flights.search import QUESTION_PAGES, Search
from skills.tool import Context, Result, as_json, tool

HISTORY_DAYS = 90


@tool()
def search_flights(
    context: Context,
    origin: str,
    destination: str,
    depart_date: date,
    return_date: date | None = None,
    depart_until: Annotated[date | None, Field(description="last day of a flexible window")] = None,
    stay_nights: int | None = None,
    weekdays: Annotated[tuple[Annotated[int, Field(ge=0, le=6)], ...], Field(description="Mon=0")] = (),
    adults: int = 1,
    children: int = 0,
    infants: int = 0,
    cabin: Cabin = "economy",
    nonstop: bool = False,
    limits: LimitsArgument | None = None,
    pages: Annotated[
        int, Field(ge=1, description="12 a question; split them to compare windows")
    ] = QUESTION_PAGES,
) -> Result:
    """Find and save the party's cheapest fare. Places: names or codes. One way unless a return or stay is given."""
    if check := context.request.check:  # a scheduled check is about its watch's trip, whatever was asked for
        return _found(_check(context, check.trip))
    last_day = depart_until or depart_date
    if last_day < depart_date:
        raise FareclawError("depart_until is before depart_date.")
    trip = Trip(
        origins=places.resolve(origin).airports,
        destinations=places.resolve(destination).airports,
        depart_from=depart_date,
        depart_to=last_day,
        stay_nights=(return_date - depart_date).days if return_date else stay_nights,
        weekdays=tuple(sorted(set(weekdays))) if last_day > depart_date else (),
        adults=adults,
        children=children,
        infants=infants,
        cabin=cabin,
        nonstop=nonstop,
        limits=(limits.limits() if limits else Limits()).over(family_defaults(context.runtime)),
    )
    return _found(_search(context, trip, pages))


@tool()
def get_price_history(context: Context, trip_id: int) -> str:
    """The trip's saved price by day."""
    trip = _trip(context, trip_id)
    searched = _searched(context, trip_id)
    if searched and searched.fare:
        trip, currency = searched.fare.trip, searched.fare.currency
    else:
        currency = currency_for(context.runtime, trip)
    series = list(prices.series(context.runtime.db, trip, currency).items())
    latest = {str(day): price for day, price in series[-HISTORY_DAYS:]}
    return as_json(
        {"depart_date": trip.depart_from, "currency": currency, "days": len(series), "prices": latest}
    )


@tool()
def analyze_trend(context: Context, trip_id: int) -> Result:
    """Figures on how today's fare compares with its history."""
    finding, judgement = _judged(context, trip_id)
    figures = judgement.trend.model_dump(exclude_none=True) | {"currency": judgement.fare.currency}
    if not judgement.trend.enough_history:
        figures["note"] = "Too little history to show a trend; say so."
    if unfiltered := pictures.unfiltered_history(context.runtime, judgement.fare).values():
        figures["context_without_limits"] = {
            "days": len(unfiltered),
            "low": min(unfiltered),
            "high": max(unfiltered),
        }
    if (watch := watching.watch_of(context.runtime, context.request, finding.trip)) and watch.target:
        figures["family_target"] = watch.target
    return Result(content=as_json(figures), finding=finding)


@tool()
def send_recommendation(
    context: Context,
    trip_id: int,
    verdict: Verdict,
    reason: Annotated[str, Field(min_length=1, max_length=600)],
) -> Result:
    """Give the answer: code adds the fare, target and chart. Your closing text is not shown, so say it all in a
    short reason, with no amount that a tool did not give."""
    finding, judgement = _judged(context, trip_id)
    is_own = reason == judgement.reason(context.language)
    if not is_own and amounts.invented(amounts.money(reason, bare_too=True), known_amounts(context)):
        reason = judgement.reason(context.language, verdict)
    advised = finding.model_copy(update={"verdict": verdict, "reason": reason.replace("**", "").strip()})
    return Result(content="It will be sent.", finding=advised)


def known_amounts(context: Context) -> set[Decimal]:
    """Where a price may come from: tool results, the chat's earlier cards, and the person's own words."""
    texts = [context.request.text, *(result.content for result in context.results if not result.is_error)]
    for exchange in conversation.recent(context.runtime, context.request.conversation):
        texts += [exchange.asked, exchange.cards]
    return {number for text in texts for number in amounts.numbers(text)}


def _trip(context: Context, trip_id: int) -> Trip:
    if not (trip := prices.trip_by_id(context.runtime.db, trip_id)):
        raise FareclawError(f"There is no trip {trip_id}. Use the trip_id that search_flights returns.")
    return trip


def _search(context: Context, trip: Trip, pages: int = QUESTION_PAGES) -> Finding:
    spent = sum(result.finding.pages for result in context.results if result.finding)
    search = Search(context.runtime, trip.check(context.runtime.clock.today()), context.deadline)
    finding = search.for_question(min(pages, QUESTION_PAGES - spent))
    if spent >= QUESTION_PAGES and not finding.tried:
        raise FareclawError(f"This question's {QUESTION_PAGES} pages are spent. Answer with what you have.")
    return finding


def _check(context: Context, trip: Trip) -> Finding:
    check = context.request.check
    watch = watches.get(context.runtime, check.watch_id) if check else None
    anchor = watch.told.departs if watch and watch.told else None
    return Search(context.runtime, trip, context.deadline).for_watch(
        anchor, fresh=bool(check and check.fresh)
    )


def _searched(context: Context, trip_id: int) -> Finding | None:
    """This run's latest finding for a trip. Its pages are counted already."""
    findings = [result.finding for result in context.results if result.finding]
    found = next((finding for finding in reversed(findings) if finding.trip_id == trip_id), None)
    return found.model_copy(update={"pages": 0}) if found else None


def _judged(context: Context, trip_id: int) -> tuple[Finding, Judgement]:
    finding = _searched(context, trip_id) or _search(context, _trip(context, trip_id))
    if not finding.fare:
        raise FareclawError(f"That trip has no fare to judge ({finding.outcome}).")
    watch = watching.watch_of(context.runtime, context.request, finding.trip)
    return finding, judge(context.runtime, finding.fare, watch)


def _found(finding: Finding) -> Result:
    facts: dict[str, object] = {"trip_id": finding.trip_id, "outcome": finding.outcome}
    facts["trip"] = describe.trip_line(finding.trip, "en")
    if limits := describe.limit_list(finding.trip.limits, "en"):
        facts["limits"] = limits
    if finding.fare:
        facts |= _fare_facts(finding.fare)
    else:
        facts["note"] = say(f"fares.{finding.outcome}", "en")
    if finding.trip.is_window:
        facts["days_tried"] = {str(day): price for day, price in finding.tried}
    return Result(content=as_json(facts), is_error=finding.failed, finding=finding)


def _fare_facts(fare: Fare) -> dict[str, object]:
    dates = {"depart_date": fare.trip.depart_from, "return_date": fare.trip.return_date}
    return {"price": fare.price, "currency": fare.currency, **dates, "offers": describe.offers(fare, "en")}


TOOLS = (search_flights, get_price_history, analyze_trend, send_recommendation)
