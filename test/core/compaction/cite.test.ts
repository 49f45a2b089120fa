import { expect, it } from "vitest";
import { checkReferences, citeSources } from "../../../core/compaction/cite.js";

const said = (id, role, text) => ({ id, role, parts: [{ type: "text", text }] });

it("cites the message that holds a line's rarest name or phrase, and nothing for other lines", () => {
  const messages = [
    said(1, "user", "Open src/db.ts. Never deploy on a Friday!"),
    said(2, "assistant", "In src/db.ts the port is 8443."),
  ];
  const handoff = "## Key facts\nnever deploy on a Friday\nsrc/db.ts uses 8443\nIt went well\nsrc/db.ts is old (#7)";
  expect(citeSources(handoff, messages).split("\n")).toEqual([
    "## Key facts",
    "never deploy on a Friday (#1)",
    "src/db.ts uses 8443 (#2)",
    "It went well",
    "src/db.ts is old (#7)",
    "## User messages",
    "(#1)",
  ]);
});

it("respells references to unknown messages", () => {
  expect(checkReferences("merged (#4512) as asked (#3)", [[1, 9]])).toBe("merged (no. 4512) as asked (#3)");
});
