import type { Tool } from "../../core/ports/recall.js";
import type { SessionContext } from "../engine/session-context.js";

export const toolsFor = (_context: SessionContext): Tool[] => [];
