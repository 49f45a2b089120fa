import { describe, expect, it } from "vitest";
import { planHandoff, readHandoff } from "../../../core/compaction/handoff.js";

const HEADINGS = ["Goal", "User instructions", "Current state", "Key facts", "Next step"];
const write = (section) => HEADINGS.map(section).join("\n");
const CLEAN = write((heading) => `## ${heading}\n- text`);

describe("readHandoff", () => {
  it.each([
    CLEAN,
    write((heading) => `**${heading}:** - text`),
    write((heading) => `**${heading}**: - text`),
    write((heading, index) => `### ${index + 1}. ${heading.toUpperCase()}\n\n- text\n`),
    write((heading) => `${heading}:\n- text`).replace("step", "steps"),
    `Here is the handoff.\n\n${CLEAN}`,
    `\`\`\`markdown\n${CLEAN}\n\`\`\``,
  ])("reads %j", (reply) => expect(readHandoff(reply).right).toBe(CLEAN));

  it("names the headings that are missing", () => {
    expect(readHandoff(CLEAN.replace("## Key facts", "Key facts were few")).left.message).toMatch(
      /headings Key facts$/,
    );
  });

  it("refuses bare headings, and the instruction said back", () => {
    expect(readHandoff(write((heading) => `## ${heading}`)).left.code).toBe("EMPTY");
    expect(readHandoff(planHandoff([], 500, undefined).added.at(-1).text).left.code).toBe("EMPTY");
  });
});
