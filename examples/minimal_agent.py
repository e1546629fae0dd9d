"""A whole agent: a model, a tool and a loop. Try: python examples/minimal_agent.py "What is 1380 * 3?" """

import operator
import os
import sys

from anthropic import Anthropic
from anthropic.types import MessageParam, ToolParam, ToolResultBlockParam, ToolUseBlock

MODEL = os.environ.get("FARECLAW_MODEL") or "claude-sonnet-5-6"
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
ARGUMENTS = {"a": {"type": "number"}, "op": {"enum": list(OPERATORS)}, "b": {"type": "number"}}
SCHEMA: dict[str, object] = {"type": "object", "properties": ARGUMENTS, "required": list(ARGUMENTS)}
TOOLS: list[ToolParam] = [{"name": "calculate", "description": "Work out a op b.", "input_schema": SCHEMA}]


def calculate(call: ToolUseBlock) -> ToolResultBlockParam:
    try:
        a, op, b = (str(call.input[name]) for name in ARGUMENTS)
        content, failed = f"{OPERATORS[op](float(a), float(b)):.15g}", False
    except (ArithmeticError, KeyError, ValueError) as error:  # the model reads this, and tries again
        content, failed = repr(error), True
    return {"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": failed}


def run(client: Anthropic, question: str) -> str:
    messages: list[MessageParam] = [{"role": "user", "content": question}]
    for _ in range(10):
        reply = client.messages.create(model=MODEL, max_tokens=4096, tools=TOOLS, messages=messages)
        if reply.stop_reason != "tool_use":
            text = "".join(block.text for block in reply.content if block.type == "text")
            return text if reply.stop_reason == "end_turn" else f"{text}[Stopped: {reply.stop_reason}]"
        results = [calculate(block) for block in reply.content if block.type == "tool_use"]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    return "[Stopped: no answer in ten turns]"


if __name__ == "__main__":
    print(run(Anthropic(), " ".join(sys.argv[1:]) or input("Ask: ")))
