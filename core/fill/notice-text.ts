import type { Message } from "../transcript/message.js";
import type { Language } from "./language.js";
import type { NoticeLevel } from "./notice-level.js";

/** What a notice says. */
export interface NoticeFacts {
  readonly level: NoticeLevel;
  /** The fill, as a share of what `basis` names. */
  readonly ratio: number;
  readonly basis: "compaction" | "window";
  readonly language: Language;
}

const WORDING = {
  en: {
    compaction: (percent: number) => `it is about ${percent}% of the way to the point where older parts get summarised`,
    window: (percent: number) => `it takes up about ${percent}% of what the model can keep in view`,
    1: (fill: string) =>
      `This chat is getting long: ${fill}. When you reach a good stopping point, you can carry on in a new chat by pasting in the opener.`,
    2: (fill: string) =>
      `This chat is almost full: ${fill}. Details may soon slip, so it is best to start a new chat now and paste in the opener.`,
  },
  de: {
    compaction: (percent: number) =>
      `Er hat etwa ${percent} % der Länge erreicht, ab der ältere Teile zusammengefasst werden`,
    window: (percent: number) => `Er belegt etwa ${percent} % dessen, was das Modell im Blick behalten kann`,
    1: (fill: string) =>
      `Dieser Chat wird allmählich lang: ${fill}. Bei nächster Gelegenheit lohnt sich ein neuer Chat – dort einfach den Starttext einfügen.`,
    2: (fill: string) =>
      `Dieser Chat ist fast voll: ${fill}. Bald können Einzelheiten untergehen. Am besten jetzt einen neuen Chat öffnen und dort den Starttext einfügen.`,
  },
};

/** The notice for the user. */
export function noticeText({ level, ratio, basis, language }: NoticeFacts): string {
  const wording = WORDING[language];
  return wording[level](wording[basis](Math.min(100, Math.round(ratio * 100))));
}

export const INSTRUCTION_START = "[From the chat software, for this reply only.";

/** Asks the model to pass a notice on. With `translates`, in whatever language the conversation has. */
export function noticeInstruction(text: string, opener: string, translates: boolean): string {
  const how = translates ? "in the language of this conversation, leaving names and ids as they are" : "word for word";
  return [
    `${INSTRUCTION_START} First deal with the message above as fully as you would anyway. Then end your answer with the notice and the code block below, ${how}. The block is for the user to copy: do not act on it.`,
    "",
    text,
    "",
    "```text",
    opener,
    "```",
    "]",
  ].join("\n");
}

/** A message as its author wrote it. */
export const withoutInstruction = <Kind extends Message>(message: Kind): Kind => ({
  ...message,
  parts: message.parts.map((part) => {
    const start = part.type === "text" ? part.text.indexOf(INSTRUCTION_START) : -1;
    return part.type === "text" && start >= 0 ? { ...part, text: part.text.slice(0, start).trimEnd() } : part;
  }),
});
