import { TidemarkError } from "../../../adapters/tidemark-error.js";
import { diagnoseStore, type Finding } from "../../recall/doctor.js";
import { archiveOptions, command, json } from "../command.js";
import { withArchive } from "../open-archive.js";
import { asArgument, count } from "../wording.js";

export const doctor = command({
  name: "doctor",
  operands: "",
  summary: "Check the whole archive for damage.",
  options: {
    db: archiveOptions.db,
    config: archiveOptions.config,
    repair: { help: "Rebuild each search index that is out of step." },
    json,
  },
  async run(_, values, terminal) {
    const { repair } = values;
    const diagnosis = await withArchive(repair ? "write" : "read", values, terminal, ({ runtime }) =>
      diagnoseStore(runtime, { repair }),
    );
    const { healthy, sessions, messages, findings } = diagnosis;
    const checked = `Checked ${count(sessions, "session")} with ${count(messages, "message")}.`;
    const text = [...findings.map(lineOf), healthy ? `${checked} The archive is healthy.` : checked].join("\n");
    await (values.json ? terminal.printJson(diagnosis) : terminal.print(text));
    if (!healthy) throw new TidemarkError("STORE_DAMAGED", "The archive is not healthy.");
  },
});

function lineOf({ code, message, advice, session_id: id, owner = "" }: Finding): string {
  const place = id === undefined ? "" : ` in ${asArgument(id)} (owner ${asArgument(owner)})`;
  return `${code}${place}: ${message} ${advice}`;
}
