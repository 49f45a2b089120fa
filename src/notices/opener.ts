import type { SessionContext } from "../engine/session-context.js";

export const openerOf = async ({ key }: SessionContext): Promise<string> =>
  `Fetch session ${key.id} with session_search.`;
