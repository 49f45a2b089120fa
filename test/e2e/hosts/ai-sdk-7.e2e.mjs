import assert from "node:assert/strict";
import { test } from "node:test";
import { ai } from "./ai-sdk-suite.mjs";

test("these tests ran on version 7", () => assert.ok("isStepCount" in ai));
