"""An agent on LangChain, which knows nothing of bakeoff: with_langchain.py MODEL [stream] QUESTION"""

import sys

from langchain.agents import create_agent
from langchain.chat_models import init_chat_model

model, *flags, question = sys.argv[1:]


def query(sql: str) -> str:
    """Runs SQL."""
    return str(sum(int(word) for word in sql.split() if word.isdigit()))


chat = init_chat_model(model, temperature=0, streaming="stream" in flags)
agent = create_agent(chat, tools=[query], system_prompt="You are the depot's clerk.")
print(agent.invoke({"messages": [{"role": "user", "content": question}]})["messages"][-1].text)
