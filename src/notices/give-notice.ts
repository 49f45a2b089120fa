import type { Notice } from "../../core/ports/session.js";
import type { TurnContext } from "../turn/turn-context.js";

export const giveNotice = async (_turn: TurnContext): Promise<Notice | undefined> => undefined;
