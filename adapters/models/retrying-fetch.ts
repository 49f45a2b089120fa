import { pause } from "../pause.js";

const FIRST_WAIT_MS = 500;
/** A server that asks for more is treated as down, so that the caller's own back-off takes over. */
const LONGEST_WAIT_MS = 60_000;

/** Sends again after a lost connection and after answers that `isPassing`, as late as `Retry-After` asks. */
export const retryingFetch =
  (send: typeof fetch, retries: number, isPassing: (response: Response) => Promise<boolean>): typeof fetch =>
  async (url, request) => {
    for (let attempt = 0; attempt < retries; attempt++) {
      const response = await send(url, request).catch(() => undefined);
      if (response && !(await isPassing(response))) return response;
      const wait =
        askedWait(response) ?? Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** attempt * (1 - Math.random() / 4));
      if (response && wait > LONGEST_WAIT_MS) return response;
      await response?.body?.cancel().catch(() => {});
      await pause(wait, request?.signal);
    }
    return send(url, request);
  };

/** `Retry-After` holds seconds or a date. */
function askedWait(response: Response | undefined): number | undefined {
  const asked = response?.headers.get("retry-after");
  if (!asked) return undefined;
  const wait = Number.isFinite(Number(asked)) ? Number(asked) * 1_000 : Date.parse(asked) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
