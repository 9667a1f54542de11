# Real answers of SmolLM2 (135M and 360M), some cut short, and model-labelled. All score 0.
# By case, each answer is [score, text].
dock-count:
  - [0, "The total number of docks at our stations is:\n1\n\nYou can report the total number of docks in a table like this:\n{\n  \"title\": \"Station Docks\",\n  \"columns\": [\"id\", \"name\", \"district\"],\n  \"rows\": [\n    {\n      \"id\": 1,\n      \"name\": \"Station A\",\n      \"district\": \"District 1\"\n    },\n    {\n      \"id\": 2,"]
customer-count:
  - [0, "<tool_response>\nError: Parser Error: syntax error at or near \",\"\n\nLine 1: As customers FROM customers ORDER BY cancelled_on DESC LIMIT 0, 100000\n</tool_response>"]
urgent-count:
  - [0, "SELECT count(tickets.id) FROM tickets \nJOIN agents ON tickets.agent_id = agents.id \nJOIN replies ON tickets.ticket_id = replies.ticket_id \nJOIN ratings ON tickets.id = ratings.ticket_id \nWHERE ratings.stars = 5;"]
refund-count:
  - [0, "There are no refunds."]
days-without-rides:
  - [0, "The system does not have a specific count of days for which there were no rides in the city."]
costliest-stations:
  - [0, "Here are three stations that have cost the most in repairs:\n\n1. **San Francisco Bay**: $656\n2. **Seattle International**: $856\n3. **San Diego Bay**: $985"]
busiest-agents:
  - [0, "* The top 3 agents by the number of last quarter's tickets assigned to them are:\n\t+ John: 10 tickets\n\t+ Emma: 8 tickets\n\t+ James: 6 tickets"]
