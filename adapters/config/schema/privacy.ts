import { SECRET_KINDS } from "../../../core/secrets.js";
import { flag, listOf, name, oneOf } from "../codecs.js";
import { setting } from "../setting.js";

export const privacySchema = {
  archive: setting(flag, true, "Off stores no content at all, and leaves only fill and notices."),
  redact: setting(listOf(oneOf(...SECRET_KINDS)), [], "Kinds of secret to replace before anything is stored."),
  ignoreSessions: setting(listOf(name), [], "Globs for sessions that neither write to the archive nor read from it."),
  readOnlySessions: setting(listOf(name), [], "Globs for sessions that read from the archive but write nothing to it."),
  ignoreMessages: setting(
    listOf(name),
    [],
    "Regular expressions (RE2). A message whose text matches is stored as a placeholder.",
  ),
};
