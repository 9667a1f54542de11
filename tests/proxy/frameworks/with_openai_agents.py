"""An agent on the OpenAI Agents SDK, which knows nothing of bakeoff: with_openai_agents.py [stream] QUESTION"""

import asyncio
import sys

from agents import Agent, Runner, function_tool


@function_tool
def query(sql: str) -> str:
    """Runs SQL."""
    return str(sum(int(word) for word in sql.split() if word.isdigit()))


async def main(*flags, question):
    agent = Agent(name="Clerk", instructions="You are the depot's clerk.", tools=[query])
    if "stream" not in flags:
        return print((await Runner.run(agent, question)).final_output)
    result = Runner.run_streamed(agent, question)
    async for _ in result.stream_events():
        pass
    return print(result.final_output)


asyncio.run(main(*sys.argv[1:-1], question=sys.argv[-1]))
