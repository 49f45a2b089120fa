import { decodeMessage } from "../../adapters/formats/decode-message.js";
import { fromStored } from "../../adapters/formats/stored-value.js";
import type { Format } from "../../core/ports/format.js";
import { headerOf } from "../../core/session/state.js";
import { type NumberedMessage, textOf } from "../../core/transcript/message.js";
import type { Draft } from "./draft.js";
import type { Input } from "./input.js";

/** A message in the turn's format, as the host first gave it. */
export interface Original extends NumberedMessage {
  readonly data: unknown;
}

/** The session's messages during one turn: from the host's input where it holds them, from the store where not. */
export class History {
  readonly format: Format;
  private positions: Map<number, number> | undefined;

  constructor(
    private readonly draft: Draft,
    private readonly input: Input,
    private readonly ids: readonly (number | undefined)[],
  ) {
    this.format = input.format;
  }

  /** The host's own object for message `id`, if the input holds it in the form with this fingerprint. */
  given(id: number, print: string): unknown {
    const index = this.positionOf(id);
    return this.input.copies[index]?.print === print ? this.input.given[index] : undefined;
  }

  /** Whether the input holds message `id`, in any form. */
  holds(id: number): boolean {
    return this.positionOf(id) >= 0;
  }

  /** The host's own object for a message that the engine wrote. */
  issued(print: string): unknown {
    return this.input.given[
      this.input.copies.findIndex((copy, index) => this.ids[index] === undefined && copy.print === print)
    ];
  }

  async originals(ids: readonly number[]): Promise<Original[]> {
    const { archive, key } = this.draft.context;
    const isGiven = (id: number) => this.given(id, headerOf(this.draft.state, id).print) !== undefined;
    const stored = await archive.messagesById(
      key.id,
      ids.filter((id) => !isGiven(id)),
    );
    const restored = new Map(
      stored.map((message) => [
        message.id,
        message.format.name === this.format.name
          ? this.format.rewrite(message.data, { dropCacheMarkers: true })
          : this.format.create(message.role === "assistant" ? "assistant" : "user", textOf(message)),
      ]),
    );
    return ids.map((id) => {
      const data = restored.get(id) ?? fromStored(this.input.copies[this.positionOf(id)]?.stored);
      return { ...decodeMessage(this.format, data, `message #${id}`), id, data };
    });
  }

  private positionOf(id: number): number {
    // In a full history without edits, a message's number is its position.
    if (this.ids[id - 1] === id) return id - 1;
    this.positions ??= new Map(this.ids.map((known, index) => [known ?? 0, index]));
    return this.positions.get(id) ?? -1;
  }
}
