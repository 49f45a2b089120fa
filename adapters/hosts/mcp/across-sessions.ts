import type { Tool } from "../../../core/ports/recall.js";
import { parseReference } from "../../../core/recall/reference.js";
import { type Fields, isFields } from "../../../core/transcript/json.js";

/** The id of the empty session from which a client that is in no conversation looks at the archive. */
export const NO_SESSION = "(none)";

const NOTE = 'No conversation is current here: searches span all sessions, and a message is named as "chat-42#17".';
const ONLY_OF_CURRENT = ["lcm_doctor", "lcm_inspect"];
const REFERENCES = ["store_id", "node_id", "around_message_id"];

/** A session's tools for a client that is in no conversation. */
export const acrossSessions = (tools: readonly Tool[]): Tool[] =>
  tools
    .filter(({ name }) => !ONLY_OF_CURRENT.includes(name))
    .map((tool) => ({
      ...tool,
      description: `${tool.description} ${NOTE}`,
      async execute(args) {
        const given = isFields(args) ? args : {};
        if (given.session_id) return tool.execute(given);
        const bare = REFERENCES.find((key) => isBare(given[key]));
        if (bare) return JSON.stringify({ error: `${bare} names no session. Pass session_id too. ${NOTE}` });
        const scope = tool.name === "lcm_recent" ? "scope" : "session_scope";
        return tool.execute(scope in tool.inputSchema.properties ? everywhere(given, scope) : given);
      },
    }));

function isBare(value: unknown): boolean {
  const reference = parseReference(value);
  return Boolean(reference?.id) && reference?.sessionId === undefined;
}

const everywhere = (args: Fields, scope: string): Fields =>
  !args[scope] || args[scope] === "current" || args[scope] === "conversation" ? { ...args, [scope]: "all" } : args;
