import type { Settings } from "../../adapters/config/schema/index.js";
import type { Warning } from "../../core/ports/session.js";

/** Whether anybody is there to read a notice. */
export const isHeard = ({ notices }: Settings, platform: string | undefined): boolean =>
  notices.enabled && !notices.disabledPlatforms.some((name) => name.toLowerCase() === platform?.toLowerCase());

export const NO_ROOM: Warning = {
  code: "NOTICE_NOT_DELIVERED",
  message: "The window has no room left to ask the model to pass the notice on. Show turn.notice to the user yourself.",
};
