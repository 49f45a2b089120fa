import { listOf, name, whole } from "../codecs.js";
import { setting } from "../setting.js";

/** The engine passes these to the brief as they are. */
export const briefSchema = {
  maxLines: setting(whole(1), 120, "The most lines in a brief."),
  commands: setting(listOf(name), [], "Shell commands, by their first words, whose runs the brief keeps in a ledger."),
};
