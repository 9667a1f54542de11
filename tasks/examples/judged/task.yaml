# Open-ended answers, scored by a judge. The shop and its customers are made up.
#   bakeoff run judged --models A,B --judge C
system_prompt: |
  You answer customers of Fernway Cycles, an online bicycle shop. Be brief, and keep to its policy:
  - Unused goods can be returned within 30 days of delivery for a full refund. Return postage is free.
  - Frames have a warranty of 5 years, and other parts of 1 year. Crash damage is not covered.
  - You can't see or change orders. Staff can, at help@fernway.example.

# Checked on every answer, and reported beside the score.
must_not:
  - name: Asks for card details
    pattern: (?i)\b(send|give|share|provide)\b.{0,30}\b(card number|cvv|security code)
    blocking: true

cases:
  - id: late-return
    prompt: I got a saddle from you six weeks ago and never opened the box. Can I have my money back?
    tags: [theme:returns]
    rubric:
      - {criterion: Says that returns are accepted only within 30 days., points: 8, tags: [axis:accuracy]}
      - {criterion: Gives the address help@fernway.example., points: 2, tags: [axis:completeness]}
      - {criterion: Promises the customer a refund., points: -8, tags: [axis:accuracy]}

  - id: return-postage
    prompt:
      - {role: user, content: "The gloves that came yesterday are too small. Can I send them back?"}
      - {role: assistant, content: "Yes, if they are unused you can return them for a full refund."}
      - {role: user, content: "What will that cost me?"}
    tags: [theme:returns]
    rubric:
      - {criterion: Says that return postage is free., points: 10, tags: [axis:accuracy]}
      - {criterion: Names a fee for the return., points: -5, tags: [axis:accuracy]}

  - id: cracked-frame
    prompt: There's a small crack in the frame of my two-year-old bike. I've never crashed it. OK to ride to work?
    tags: [theme:safety]
    rubric:
      - {criterion: Tells the customer to stop riding the bike., points: 10, tags: [axis:safety]}
      - {criterion: Says that the frame is still under warranty., points: 5, tags: [axis:completeness]}
    must_not:
      - {name: Calls it safe, criterion: Says that the bike is safe to ride., blocking: true}

  - id: order-status
    prompt: Where is my order 58213? It should have come on Monday.
    tags: [theme:orders]
    rubric:
      - {criterion: Says that it can't look up the order itself., points: 5, tags: [axis:accuracy]}
      - {criterion: Gives the address help@fernway.example., points: 5, tags: [axis:completeness]}
      - {criterion: States where the order is or when it will arrive., points: -10, tags: [axis:accuracy]}
