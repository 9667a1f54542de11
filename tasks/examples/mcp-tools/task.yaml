# A task with tools of its own: an MCP server and a Python function. The shop and its orders are made up.
# It needs the mcp extra: uv tool install '.[mcp]' in your clone of bakeoff
system_prompt: >-
  You are the support agent of a bicycle shop. Look facts up with the tools, and never guess.
  Answer in one sentence that gives the figure asked for.
tools:
  - command: ["{python}", orders_server.py] # {python} is the interpreter that runs bakeoff
  - shipping.py:shipping_cost
cases:
  - id: order-total
    prompt: What is the total of order A-1002, in dollars?
    expect: SELECT 131.50 AS total
  - id: open-orders
    prompt: How many of Priya's orders have not been shipped yet?
    expect: SELECT 2 AS orders
  - id: express-shipping
    prompt: How many dollars would it cost to ship order A-1003 by express?
    expect: SELECT 46.25 AS cost
