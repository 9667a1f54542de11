"""An agent on pydantic-ai, which knows nothing of bakeoff: with_pydantic_ai.py MODEL [stream] QUESTION"""

import sys

from pydantic_ai import Agent, ModelRetry

model, *flags, question = sys.argv[1:]
agent = Agent(model, instructions="You are the depot's clerk.")


@agent.tool_plain
def query(sql: str) -> str:
    """Runs SQL."""
    if total := sum(int(word) for word in sql.split() if word.isdigit()):
        return str(total)
    raise ModelRetry("That is not a sum.")


async def read_events(_, events):
    async for _ in events:
        pass


print(agent.run_sync(question, event_stream_handler=read_events if "stream" in flags else None).output)
