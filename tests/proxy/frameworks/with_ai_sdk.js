// An agent on Vercel's AI SDK, which knows nothing of bakeoff: with_ai_sdk.js openai|anthropic [stream] QUESTION
import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const [vendor, ...flags] = process.argv.slice(2);
const prompt = flags.pop();

const query = tool({
  description: "Runs SQL.",
  inputSchema: z.object({ sql: z.string() }),
  execute: ({ sql }) => String((sql.match(/\d+/g) ?? []).reduce((sum, word) => sum + Number(word), 0)),
});

const result = await (flags.includes("stream") ? streamText : generateText)({
  model: vendor === "openai" ? openai("gpt-5") : anthropic("claude-sonnet-4-5"),
  system: "You are the depot's clerk.",
  prompt,
  tools: { query },
  stopWhen: stepCountIs(5),
});
console.log(await result.text);
