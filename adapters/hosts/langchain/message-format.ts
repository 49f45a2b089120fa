import { BaseMessage, mapStoredMessageToChatMessage, type StoredMessage } from "@langchain/core/messages";
import type { Format } from "../../../core/ports/format.js";
import { langChain } from "../../formats/langchain.js";

/** The "langchain" format, for the class instances that an agent holds. */
export const messageFormat: Format = {
  ...langChain,

  toData(message) {
    if (!BaseMessage.isInstance(message)) return message;
    const fields = Object.entries(message)
      .filter(([key, value]) => value !== undefined && key !== "type" && !key.startsWith("lc_"))
      .map(([key, value]) => [key, key === "artifact" ? artifactData(value) : value]);
    return { type: message.type, data: Object.fromEntries(fields) };
  },

  fromData: (stored) => mapStoredMessageToChatMessage(stored as StoredMessage),
};

/** An artifact is often made of class instances, such as documents. One that has no JSON is left to be refused by its path. */
function artifactData(artifact: unknown): unknown {
  try {
    return JSON.parse(
      JSON.stringify(artifact, (_, value) => (typeof value === "bigint" ? `${value}` : value)) ?? "null",
    );
  } catch {
    return artifact;
  }
}
