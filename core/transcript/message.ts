export type Role = "system" | "user" | "assistant" | "tool";

export type Part =
  | { readonly type: "text"; readonly text: string }
  /** `bound`: signed for the exact prefix it was written after, so invalid once that prefix changes. */
  | { readonly type: "reasoning"; readonly text: string; readonly bound: boolean }
  /** `input` is the arguments as text: JSON, except for free-form tools. */
  | { readonly type: "call"; readonly id: string; readonly name: string; readonly input: string }
  | { readonly type: "result"; readonly id: string; readonly text: string; readonly isError: boolean }
  /** `size` is the length of inline data, or 0 for a reference. */
  | { readonly type: "media"; readonly kind: "image" | "audio" | "file"; readonly size: number }
  /** Something a format does not know: counted, never edited. */
  | { readonly type: "opaque"; readonly text: string };

/** What core knows of a host's message. Formats make it; the original is stored beside it, untouched. */
export interface Message {
  /** A message that holds nothing but tool results has the role `tool`, whatever its format calls it. */
  readonly role: Role;
  readonly parts: readonly Part[];
  /** One of several adjacent items that make up a single reply. They are never parted. */
  readonly fragment?: boolean;
  /** Ids this message defines besides its calls, such as an approval request's. */
  readonly gives?: readonly string[];
  /** Ids it refers to besides its results, such as a nested call's caller. */
  readonly needs?: readonly string[];
}

/** A message with its number. A session counts from 1, as it first meets each message. */
export interface NumberedMessage extends Message {
  readonly id: number;
}

export type PartOf<Type extends Part["type"]> = Extract<Part, { type: Type }>;

export const partsOf = <Type extends Part["type"]>(message: Message, type: Type): PartOf<Type>[] =>
  message.parts.filter((part): part is PartOf<Type> => part.type === type);

/** What the speaker wrote: no reasoning, calls or results. */
export const proseOf = (message: Message): string =>
  partsOf(message, "text")
    .map((part) => part.text)
    .join("\n");

/** Everything a reader would want from a message, as one text. Search, snippets and quotes all refer to it. */
export const textOf = (message: Message): string => message.parts.flatMap((part) => readable(part) || []).join("\n");

function readable(part: Part): string {
  switch (part.type) {
    case "text":
    case "result":
      return part.text;
    case "call":
      return `${part.name}(${part.input})`;
    case "media":
      return `[${part.kind}]`;
    case "reasoning":
    case "opaque":
      return "";
  }
}
