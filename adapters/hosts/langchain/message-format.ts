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
      // A tool's artifact is often made of class instances, such as documents, and is never sent to the model.
      .map(([key, value]) => [key, key === "artifact" ? JSON.parse(JSON.stringify(value) ?? "null") : value]);
    return { type: message.type, data: Object.fromEntries(fields) };
  },

  fromData: (stored) => mapStoredMessageToChatMessage(stored as StoredMessage),
};
