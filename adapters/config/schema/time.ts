import { flag, whole } from "../codecs.js";
import { checked, setting } from "../setting.js";

function isTimeZone(timeZone: unknown): boolean {
  try {
    return typeof timeZone === "string" && Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

export const timeSchema = {
  timeZone: setting(
    checked<string>('an IANA time zone, such as "Europe/Berlin"', isTimeZone),
    "UTC",
    "Where days begin and end, for `lcm_recent` and the evidence tools.",
  ),
  rollups: {
    maxTokens: setting(whole(100), 600, "The size of the summary of a day, a week or a month."),
    summarize: setting(flag, false, "Have `summarizers` write these summaries, in place of the brief."),
  },
};
