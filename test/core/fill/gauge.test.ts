import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compactionPoint } from "../../../core/fill/compaction-point.js";
import { calibrate, readGauge, uncalibrated } from "../../../core/fill/gauge.js";
import { readUsage } from "../../../core/fill/usage.js";

/** The gauge after a provider has counted steps of these estimated sizes as `count` says. */
function gaugeAfter(steps, count) {
  let measurement = { prompt: 9_000, reply: undefined, estimate: 1_000 };
  let calibration = calibrate(uncalibrated, undefined, measurement);
  for (const step of steps) {
    const next = { prompt: measurement.prompt + count(step), reply: undefined, estimate: measurement.estimate + step };
    [calibration, measurement] = [calibrate(calibration, measurement, next), next];
  }
  return { calibration, measurement, replyEstimate: undefined };
}

const growthFor = (gauge, step) =>
  readGauge(gauge, gauge.measurement.estimate + step).tokens - gauge.measurement.prompt;

describe("the gauge", () => {
  it("adds the reply's count and the new messages to the measured prompt", () => {
    const measurement = { prompt: 5_000, reply: 300, estimate: 100 };
    const gauge = { calibration: uncalibrated, measurement, replyEstimate: 200 };
    expect(readGauge(gauge, 100 + 200 + 50)).toMatchObject({ tokens: 5_350, measured: true });
  });

  it("does not believe a reply's count from the start of its stream", () => {
    const measurement = { prompt: 5_000, reply: 1, estimate: 100 };
    expect(readGauge({ calibration: uncalibrated, measurement, replyEstimate: 200 }, 350).tokens).toBe(5_250);
  });

  it("learns a provider's scale and its overhead for each step", () => {
    const count = (step) => Math.round(step * 1.3 + 70);
    const gauge = gaugeAfter([60, 900, 150, 40, 3_000, 80, 500, 50, 2_000, 120], count);
    for (const step of [50, 5_000]) expect(growthFor(gauge, step) / count(step)).toBeCloseTo(1, 1);
  });

  it("keeps what the host did not show apart from the scale", () => {
    const gauge = gaugeAfter([500, 500, 500], (step) => step);
    expect(gauge.calibration.hidden).toBe(8_000);
    expect(growthFor(gauge, 700)).toBe(700);
  });

  it("never predicts that a longer request is smaller, whatever was counted", () => {
    const step = fc.tuple(fc.integer({ min: 1, max: 5_000 }), fc.double({ min: 0, max: 4, noNaN: true }));
    fc.assert(
      fc.property(fc.array(step), fc.integer({ min: 1, max: 1e5 }), (steps, next) => {
        const counts = steps.map(([size, factor]) => Math.round(size * factor));
        const gauge = gaugeAfter(
          steps.map(([size]) => size),
          () => counts.shift(),
        );
        expect(growthFor(gauge, next)).toBeGreaterThanOrEqual(0);
        expect(growthFor(gauge, 2 * next)).toBeGreaterThanOrEqual(growthFor(gauge, next));
      }),
    );
  });
});

describe("readUsage", () => {
  it.each([
    ["OpenAI chat", { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 800 } }],
    ["OpenAI Responses", { input_tokens: 1000, output_tokens: 50, input_tokens_details: { cached_tokens: 800 } }],
    [
      "Anthropic",
      { input_tokens: 50, output_tokens: 50, cache_read_input_tokens: 800, cache_creation_input_tokens: 150 },
    ],
    ["Gemini", { promptTokenCount: 1000, candidatesTokenCount: 50, cachedContentTokenCount: 800 }],
    ["Bedrock", { inputTokens: 200, outputTokens: 50, cacheReadInputTokens: 800 }],
    ["the AI SDK", { inputTokens: 1000, outputTokens: 50, inputTokenDetails: { cacheReadTokens: 800 } }],
    ["an AI SDK provider", { inputTokens: { total: 1000, cacheRead: 800 }, outputTokens: { total: 50 } }],
    ["LangChain", { input_tokens: 1000, output_tokens: 50, input_token_details: { cache_read: 800 } }],
    ["pi", { input: 200, output: 50, cacheRead: 800, cacheWrite: 0 }],
    ["Hermes", { prompt_tokens: 1000, completion_tokens: 50, input_tokens: 200, cache_read_tokens: 800 }],
    [
      "a sum over several requests",
      {
        inputTokens: 5700,
        requestUsageEntries: [
          { inputTokens: 4700, outputTokens: 9 },
          { inputTokens: 1000, outputTokens: 50, inputTokensDetails: { cached_tokens: 800 } },
        ],
      },
    ],
  ])("counts the cache once, and the last request alone, for %s", (_, usage) => {
    expect(readUsage(usage).value).toEqual({ prompt: 1000, reply: 50, cached: 800 });
  });

  it.each([[{}], [{ total_tokens: 5 }], [{ prompt_tokens: -1 }], [{ prompt_tokens: Number.NaN }], [7]])(
    "finds none in %j",
    (usage) => expect(readUsage(usage)._tag).toBe("None"),
  );
});

describe("compactionPoint", () => {
  it.each([
    [32_000, 24_000, 27_200],
    [64_000, 48_000, 54_400],
    [200_000, 150_000, 150_000],
    [511_999, 383_999, 383_999],
    [512_000, 256_000, 256_000],
  ])("in a window of %i is %i, and %i by Hermes' rule", (contextWindow, ours, theirs) => {
    expect(compactionPoint({ contextWindow })).toBe(ours);
    expect(compactionPoint({ contextWindow }, { rule: "hermes" })).toBe(theirs);
  });

  it("takes the longest matching model, and the cap", () => {
    const rule = { threshold: 0.5, modelThresholds: { big: 0.6, "big-mini": 0.2 } };
    expect(compactionPoint({ contextWindow: 1000, model: "big-mini-2" }, rule)).toBe(200);
    expect(compactionPoint({ contextWindow: 1000, model: "big" }, { ...rule, thresholdTokens: 550 })).toBe(550);
  });
});
