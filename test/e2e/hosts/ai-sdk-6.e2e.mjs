import assert from "node:assert/strict";
import { registerHooks } from "node:module";
import { test } from "node:test";

// The tests, the example and tidemark itself all get version 6.
const ALIASES = { ai: "ai-6", "@ai-sdk/openai": "ai-6-openai", "@ai-sdk/anthropic": "ai-6-anthropic" };
registerHooks({ resolve: (specifier, context, next) => next(ALIASES[specifier] ?? specifier, context) });
const { ai } = await import("./ai-sdk-suite.mjs");

test("these tests ran on version 6", () => assert.ok(!("isStepCount" in ai)));
