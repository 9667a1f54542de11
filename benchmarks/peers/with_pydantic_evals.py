"""The trials through pydantic-evals and a Pydantic AI agent."""

from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_evals import Case, Dataset
from workload import CONCURRENCY, PROMPT, SYSTEM, TRIALS, URL, attach_canvas, query, report

model = OpenAIChatModel("scripted", provider=OpenAIProvider(base_url=URL, api_key="none"))
agent = Agent(model, system_prompt=SYSTEM, tools=[query, attach_canvas])


async def answer(prompt):
    return (await agent.run(prompt)).output


dataset = Dataset(name="speed", cases=[Case(name=str(number), inputs=PROMPT) for number in range(TRIALS)])
results = dataset.evaluate_sync(answer, max_concurrency=CONCURRENCY, progress=False)
report([case.task_duration for case in results.cases])
