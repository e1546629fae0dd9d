"""`run_agent`: the one way through, for the heartbeat, Telegram, the terminal and the console."""

import time
from collections.abc import Iterable
from dataclasses import replace

from agent import answer
from agent.answer import Outcome
from agent.approval import ApprovedCall
from agent.loop import Ending, Planner, run_loop
from agent.rules import tools as rules_tools
from agent.rules.planner import Rules, needs_no_model
from agent.situation import Situation, observe
from agent.toolbox import Toolbox
from agent.trace import Trace
from data import faults, runs
from data.errors import ModelDown
from data.request import MOST_CHARACTERS, Reply, Request
from data.runtime import Runtime
from memory import conversation
from skills.flights import advised
from skills.flights import tools as flights
from skills.tool import Context, Tool

# The endings that are Claude's fault, not the request's, and so worth the rules planner's try.
MODEL_FAULTS: tuple[Ending, ...] = ("broken", "out_of_time")


def run_agent(request: Request | str, *, runtime: Runtime | None = None) -> Reply:
    """Answer a request, leaving a trace. With no `runtime`, settings come from the environment."""
    if isinstance(request, str):
        request = Request(text=request)
    if runtime is None:
        with Runtime() as own:
            return run_agent(request, runtime=own)
    earlier = runs.by_key(runtime, request.key) if request.key else None
    if earlier and earlier.reply:
        return earlier.reply
    run = Run(runtime, earlier.request if earlier else request, earlier.id if earlier else None)
    try:
        return run.finish(run.plan())
    except BaseException:
        runs.interrupt(runtime, run.id)
        raise


class Run:
    def __init__(self, runtime: Runtime, request: Request, resumed_id: int | None) -> None:
        self.runtime, self.request = runtime, request
        with runtime.db.transaction():
            self.id = resumed_id or runs.start(runtime, request)
            self.trace = Trace(runtime, self.id)
            if resumed_id:
                runs.resume(runtime, self.id)
            else:
                self.trace.add("opening", "run", observe(runtime, request).model_dump(mode="json"))
        self.situation = Situation(**self.trace.openings["run"])

    def plan(self) -> Outcome:
        """Claude if there is a key and a need; the rules otherwise, and whenever Claude fails."""
        if approved := self.situation.approved:
            context = self._context()
            self._loop(
                ApprovedCall(approved),
                self._toolbox(self._model_tools(), ApprovedCall.name, context),
                context,
            )
        has_model = self.runtime.settings.anthropic_api_key is not None and not self.request.rules_only
        wants_model = has_model and not needs_no_model(self.request, self.situation)
        if wants_model and "model" not in self.trace.notes and (outcome := self._by_claude()):
            return outcome
        context = self._context()
        rules = Rules(self.runtime, self.request, self.situation)
        outcome = self._loop(rules, self._toolbox(rules_tools.TOOLS, rules.name, context), context)
        return replace(outcome, stood_in=wants_model)

    def _by_claude(self) -> Outcome | None:
        """None hands over to the rules, unless Claude had already given the answer."""
        from agent.claude import Claude  # the SDK takes a second to import

        context = self._context()
        toolbox = self._toolbox(self._model_tools(), Claude.name, context)
        try:
            outcome = self._loop(
                Claude(self.request, self.situation, toolbox, self.trace, context.deadline), toolbox, context
            )
            is_blank = outcome.ending == "done" and not (
                outcome.closing or self.trace.results or self.request.quiet
            )
            if outcome.ending not in MODEL_FAULTS and not is_blank:
                return outcome
            why = (
                "The model was too slow."
                if outcome.ending == "out_of_time"
                else "The model gave no whole answer."
            )
            faults.broke(self.runtime, "model", why)
        except ModelDown as down:
            why = str(down)
        if any(result.answer or (result.finding and result.finding.verdict) for result in self.trace.results):
            return Outcome(by_model=True, ending="done", closing="")
        self.trace.add("note", "model", {"text": f"{why} The rules planner takes over."})
        return None

    def _model_tools(self) -> Iterable[Tool]:
        from skills.toolset import TOOLS  # the rules planner needs none of the others

        return flights.TOOLS if self.request.check else TOOLS

    def _context(self) -> Context:
        """Each planner gets the whole time allowance, so that a slow Claude leaves the rules theirs."""
        deadline = time.monotonic() + self.runtime.settings.run_seconds
        approved = self.situation.approved
        request = self.request.model_copy(update={"text": approved.asked_for}) if approved else self.request
        return Context(
            self.runtime, request, self.situation.language, f"run:{self.id}", self.trace.results, deadline
        )

    def _toolbox(self, tools: Iterable[Tool], planner: str, context: Context) -> Toolbox:
        return Toolbox(tools, planner, self.trace, context, self.situation.approved)

    def _loop(self, planner: Planner, toolbox: Toolbox, context: Context) -> Outcome:
        ending = run_loop(planner, toolbox, self.trace, context.deadline)
        rounds = self.trace.rounds(planner.name)
        # Text that came before a pause belongs to the answer; text that came before a tool call does not.
        last_call = max(
            (n for n, each in enumerate(rounds) if each.turn.stop_reason == "tool_use"), default=-1
        )
        closing = "\n".join(each.turn.text for each in rounds[last_call + 1 :]).strip()
        return Outcome(by_model=planner.name == "model", ending=ending, closing=self.runtime.redact(closing))

    def finish(self, outcome: Outcome) -> Reply:
        reply = answer.compose(self._context(), self.id, outcome)
        request = self.request
        with self.runtime.db.transaction():
            runs.finish(self.runtime, reply)
            for finding in () if request.unattended else reply.findings:
                advised.note(self.runtime, request, finding)
            # A check's news joins the conversation when it is announced; a failed job, when it has been retried.
            is_said = (
                not request.check
                and not request.quiet
                and not (request.unattended and reply.status == "failed")
            )
            if is_said and request.action != "new" and len(request.text) <= MOST_CHARACTERS:
                asked = request.text or (f"[{request.action.partition(':')[0]}]" if request.action else "")
                conversation.add(self.runtime, request.conversation, asked, reply)
        return reply
