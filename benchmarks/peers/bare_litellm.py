"""The trials through a bare litellm.acompletion loop, with a stopwatch around each."""

import asyncio
import json
import time

import litellm
from workload import CONCURRENCY, PROMPT, SYSTEM, TRIALS, URL, attach_canvas, query, report

FUNCTIONS = {"query": query, "attach_canvas": attach_canvas}
TOOLS = [
    {"type": "function", "function": {"name": name, "description": function.__doc__, "parameters": {"type": "object"}}}
    for name, function in FUNCTIONS.items()
]


async def trial(places):
    async with places:
        began = time.perf_counter()
        messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": PROMPT}]
        while True:
            reply = await litellm.acompletion("openai/scripted", messages, tools=TOOLS, api_base=URL, api_key="none")
            message = reply.choices[0].message
            if not message.tool_calls:
                return time.perf_counter() - began
            messages.append(message.model_dump())
            for call in message.tool_calls:
                result = await FUNCTIONS[call.function.name](**json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


async def main():
    places = asyncio.Semaphore(CONCURRENCY)
    report(await asyncio.gather(*(trial(places) for _ in range(TRIALS))))


asyncio.run(main())
