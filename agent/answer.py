"""From what a run did to what the person reads. Code keeps its promises here, whatever the planner forgot."""

import re
from dataclasses import dataclass

from agent.loop import Ending
from data.fares import Finding
from data.locales import say
from data.message import Message
from data.request import Reply, Status
from memory import conversation
from skills.flights import amounts, cards
from skills.flights.judge import judge
from skills.flights.tools import known_amounts
from skills.flights.watching import watch_of
from skills.tool import Context

ABOUT_FARES = re.compile(
    r"机票|機票|票价|票價|航班|往返|直飞|(?i:\b(?:air)?fares?\b|\bflights?\b|\btickets?\b)"
)
ENDS_IN_QUESTION = re.compile(r"[?？][\s*_)）]*$")
LONGEST_QUESTION = 300
MOST_CARDS = 4


@dataclass(frozen=True)
class Outcome:
    by_model: bool
    ending: Ending
    closing: str  # the planner's last words
    stood_in: bool = False  # the rules answered because Claude could not


def compose(context: Context, run_id: int, outcome: Outcome) -> Reply:
    findings = _findings(context)
    findings, closing = _without_invented_prices(context, findings, outcome)
    shown = [result.answer for result in context.results if result.answer]
    status, messages = _body(context, findings, shown, closing, outcome)
    footer = [
        cards.comparison(findings, context.language),
        *dict.fromkeys(result.receipt for result in context.results),
        *_notes(context, outcome, has_answer=bool(findings or shown)),
    ]
    return Reply(
        status=status,
        planner="model" if outcome.by_model else "rules",
        run_id=run_id,
        messages=tuple(_with_footer(messages, "\n".join(filter(None, footer)))),
        findings=tuple(findings),
    )


def _findings(context: Context) -> list[Finding]:
    """One a trip, advised and cheapest first. Searching again does not undo a recommendation."""
    latest: dict[int, Finding] = {}
    for finding in (result.finding for result in context.results if result.finding):
        if finding.verdict or finding.trip_id not in latest or not latest[finding.trip_id].verdict:
            latest[finding.trip_id] = finding
    return sorted(
        latest.values(), key=lambda f: (not f.verdict, not f.fare, f.failed, f.fare.price if f.fare else 0)
    )


def _without_invented_prices(
    context: Context, findings: list[Finding], outcome: Outcome
) -> tuple[list[Finding], str]:
    """The model's closing text; but if it names a fare that nothing gave it, code's wording stands in."""
    closing = outcome.closing if outcome.by_model and outcome.ending in ("done", "cut") else ""
    if not closing or not (findings or _is_about_fares(context, closing)):
        return findings, closing
    if not amounts.invented(amounts.money(closing, bare_too=bool(findings)), known_amounts(context)):
        return findings, closing
    if not findings:
        return findings, say("agent.no_price_to_quote", context.language)
    has_advice = findings[0].verdict is not None
    return (findings if has_advice else [_judged(context, finding) for finding in findings]), ""


def _is_about_fares(context: Context, closing: str) -> bool:
    if ABOUT_FARES.search(f"{context.request.text} {closing}"):
        return True
    earlier = conversation.recent(context.runtime, context.request.conversation)
    return bool(earlier and earlier[-1].cards and not context.results)  # a follow-up, answered from thin air


def _judged(context: Context, finding: Finding) -> Finding:
    if not finding.fare:
        return finding
    judgement = judge(context.runtime, finding.fare, watch_of(context.runtime, context.request, finding.trip))
    return finding.model_copy(
        update={"verdict": judgement.verdict, "reason": judgement.reason(context.language)}
    )


def _body(
    context: Context, findings: list[Finding], shown: list[Message], closing: str, outcome: Outcome
) -> tuple[Status, list[Message]]:
    is_asking = outcome.ending == "asked"
    if findings:
        has_failed = all(
            finding.failed for finding in findings
        )  # a failure is never a fact, whatever was said
        fare_cards = _cards(context, findings, "" if has_failed else closing, outcome)
        return "question" if is_asking else "failed" if has_failed else "answered", fare_cards + shown
    if shown:
        return "question" if is_asking else "answered", shown
    return _words(context, closing, outcome)


def _cards(context: Context, findings: list[Finding], closing: str, outcome: Outcome) -> list[Message]:
    """A recommendation is the answer. Without one, the closing text goes above the cheapest fare's card."""
    advised = [finding for finding in findings if finding.verdict]
    chosen = (advised or findings[:1]) if outcome.by_model else findings
    made = [
        cards.card(context.runtime, context.request, each, context.language) for each in chosen[:MOST_CARDS]
    ]
    if advised or not closing:
        return made
    return [made[0].model_copy(update={"text": closing, "markdown": True, "footer": made[0].text})]


def _words(context: Context, closing: str, outcome: Outcome) -> tuple[Status, list[Message]]:
    """The answer when no tool has given one."""
    language, last = context.language, context.results[-1] if context.results else None
    if outcome.ending == "refused" and not outcome.by_model:  # it is not about fares
        if outcome.stood_in:
            return "failed", [Message(text=say("agent.cannot_now", language))]
        return "question", [Message(text=say("agent.only_fares", language))]
    if outcome.ending != "done" and not closing:
        return "failed", [Message(text=say(f"agent.{outcome.ending}", language))]
    if not outcome.by_model and last and last.is_error:
        text = last.content if last.refused else say("agent.broken", language)
        return ("question" if last.refused and not context.request.action else "failed"), [Message(text=text)]
    text = closing if outcome.by_model else outcome.closing
    if not text:
        has_receipt = any(result.receipt for result in context.results)
        return "answered", [] if has_receipt else [Message(text=say("agent.done", language))]
    asks = (
        len(text) < LONGEST_QUESTION
        and bool(ENDS_IN_QUESTION.search(text))
        and not context.request.unattended
    )
    return "question" if asks else "answered", [
        Message(text=text, markdown=outcome.by_model, wants_reply=asks)
    ]


def _notes(context: Context, outcome: Outcome, *, has_answer: bool) -> list[str]:
    """The small print: who answered, and whether the answer is whole."""
    language = context.language
    if outcome.by_model:
        is_unfinished = outcome.ending not in ("done", "asked") and (has_answer or outcome.closing)
        return [say("agent.unfinished", language)] if is_unfinished else []
    if not has_answer:
        return []
    if outcome.stood_in:
        return [outcome.closing, say("agent.rules_stood_in", language)]
    is_advice = any(result.finding and result.finding.verdict for result in context.results)
    return [outcome.closing, say("agent.by_rules", language) if is_advice else ""]


def _with_footer(messages: list[Message], footer: str) -> list[Message]:
    if not footer:
        return messages
    if not messages:
        return [Message(text=footer)]
    last = messages[-1]
    return [*messages[:-1], last.model_copy(update={"footer": f"{last.footer}\n{footer}".strip()})]
