import { decodeSession } from "../../../adapters/formats/recorded/decode-session.js";
import { type BriefReport, briefOf } from "../../../core/brief/index.js";
import { messageTokens } from "../../../core/fill/estimate-tokens.js";
import { sumOf } from "../../../core/sum-of.js";
import { checkTurnOptions } from "../../turn/call-options.js";
import { command, config, json, session } from "../command.js";
import { readConversation } from "../read-conversation.js";
import { settingsFrom } from "../settings.js";
import { columns, count, figure } from "../wording.js";

export const compact = command({
  name: "compact",
  operands: "FILE",
  summary: "Print the brief of a recorded conversation; - reads standard input.",
  options: {
    "max-tokens": { value: "N", help: "The brief's budget. Default: 2000." },
    "max-lines": { value: "N", help: "The most lines. Default: 120." },
    focus: { value: "TOPIC", help: "A topic to favour." },
    session,
    debug: { help: "Also report what was chosen, and why." },
    json,
    config,
  },
  async run([path = ""], values, terminal) {
    const { brief: settings } = settingsFrom(values, terminal);
    const options = {
      ...settings,
      maxTokens: values["max-tokens"] ?? 2000,
      maxLines: values["max-lines"] ?? settings?.maxLines,
      focus: checkTurnOptions({ focus: values.focus }).focus,
    };
    const { kind, recorded, skipped } = await readConversation(path, values.session, terminal);
    const messages = decodeSession(recorded);
    const { text: brief, report } = briefOf(messages, options);
    const tokensBefore = sumOf(messages, messageTokens);
    const tokensAfter = report.tokens;

    const { id: sessionId, title, format } = recorded;
    const sizes = { messages: messages.length, tokensBefore, tokensAfter };
    await (values.json
      ? terminal.printJson({ brief, ...sizes, kind, format, sessionId, title, skipped, report: values.debug && report })
      : terminal.print(brief));
    if (values.debug && !values.json) terminal.note(textOf(report));
    terminal.note(
      `${count(messages.length, "message")} (${kind}): about ${figure(tokensBefore)} tokens → ${figure(tokensAfter)}.`,
    );
  },
});

function textOf({ candidates, chosen, names }: BriefReport): string {
  const rows = chosen.map(({ id, kind, tokens, score, reason, text }) =>
    [`#${id}`, kind, tokens, score, `${reason}: ${text}`].map(String),
  );
  return [
    `Chose ${figure(chosen.length)} of ${count(candidates, "candidate")}, in this order:`,
    columns([["FROM", "KIND", "TOKENS", "SCORE", "WHY: WHAT"], ...rows]),
    ...(names.length > 0 ? [`Bare names: ${names.join(", ")}`] : []),
  ].join("\n");
}
