import { TidemarkError } from "../../tidemark-error.js";

/** Refuses a request that has any of these settings, with which a provider keeps the conversation to itself. */
export function refuseServerHistory(settings: Readonly<Record<string, unknown>>): void {
  const name = Object.keys(settings).find((key) => settings[key]);
  if (name === undefined) return;
  const remedy = name === "thread" ? "Leave it out (for toolRunner, pass `thread: false`)" : "Leave it out";
  throw new TidemarkError(
    "SERVER_SIDE_HISTORY",
    `\`${name}\` keeps the conversation on the provider's server, where tidemark can neither archive nor compact it. ${remedy} and send the whole history with each request.`,
  );
}
