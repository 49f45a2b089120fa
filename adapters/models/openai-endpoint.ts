import { type Fields, isFields, parseJson } from "../../core/transcript/json.js";
import { sliceText } from "../../core/transcript/slice-text.js";
import { refuseOptions } from "../config/check-options.js";
import { callback, mapOf, name, text } from "../config/codecs.js";
import { checked, optional, type Resolved, resolve, type Schema, setting } from "../config/setting.js";
import { messageOf, TidemarkError } from "../tidemark-error.js";

/** Where an OpenAI-compatible API is. There is no default: nothing is sent anywhere that the user did not name. */
export interface EndpointOptions {
  /** Up to and including the version, such as `"http://127.0.0.1:8080/v1"`. */
  readonly baseUrl: string;
  readonly model: string;
  /** Sent as a bearer token. */
  readonly apiKey?: string | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** Default: the global `fetch`. */
  readonly fetch?: typeof fetch | undefined;
}

/** Posts the model's name and `fields` as JSON, and resolves to the parsed answer. */
export type Post = (fields: object, signal: AbortSignal | undefined) => Promise<Fields>;

const ERROR_CHARS = 200;

const webUrl = checked<string>(
  'an http or https URL, such as "http://127.0.0.1:8080/v1"',
  (value) => typeof value === "string" && /^\s*https?:\/\//i.test(value) && URL.canParse(value),
);

const endpointSchema = {
  baseUrl: optional(webUrl, ""),
  model: optional(name, ""),
  apiKey: optional(text, ""),
  headers: setting(mapOf(text), {}, ""),
  fetch: optional(callback<typeof fetch>(), ""),
};

/** Checks `options`, which may also hold the settings of `more`, and returns those with a way to post to `path`. */
export function openAiEndpoint<More extends Schema>(
  path: string,
  options: EndpointOptions,
  more: More,
): { readonly post: Post; readonly settings: Resolved<More> } {
  const complaints: string[] = [];
  const settings = resolve({ ...endpointSchema, ...more }, options, complaints);
  for (const key of ["baseUrl", "model"] as const)
    if (options?.[key] === undefined) complaints.push(`${key} is missing`);
  refuseOptions(complaints);

  const url = new URL(options.baseUrl);
  const base = url.pathname.split("/").filter(Boolean).join("/");
  url.pathname = `/${base}`.endsWith(`/${path}`) ? base : `${base}/${path}`;
  const { model, fetch: send } = options;
  const apiKey = options.apiKey?.trim();
  const headers = headersFor(apiKey, options.headers);

  // The query may hold a key, and a server may quote the one it was sent.
  const failure = (what: string, detail: string, cause?: unknown) => {
    const shown = sliceText(apiKey ? detail.replaceAll(apiKey, "[apiKey]") : detail, 0, ERROR_CHARS);
    return new TidemarkError("MODEL_FAILED", `${url.origin}${url.pathname} ${what}: ${shown}`, { cause });
  };

  const post: Post = async (fields, signal) => {
    const request = { method: "POST", headers, body: JSON.stringify({ model, ...fields }), signal: signal ?? null };
    const response = await (send ?? fetch)(url.href, request).catch((error: unknown) => {
      if (signal?.aborted) throw error;
      throw failure("could not be reached", messageOf((error instanceof Error && error.cause) || error), error);
    });
    const body = await response.text();
    const answer = parseJson(body);
    if (response.ok && isFields(answer) && !answer.error) return answer;
    const detail = isFields(answer) && isFields(answer.error) ? answer.error.message : undefined;
    throw failure(`answered ${response.status}`, typeof detail === "string" ? detail : body);
  };
  return { post, settings: settings as Resolved<More> };
}

function headersFor(apiKey: string | undefined, given: EndpointOptions["headers"] = {}): Headers {
  const headers = new Headers({ "content-type": "application/json" });
  const set = (option: string, header: string, value: string) => {
    try {
      headers.set(header, value);
    } catch {
      // The runtime's own error quotes the value, which may be a key.
      refuseOptions([`${option} cannot be sent as a header: look for a line break or a character that is not ASCII`]);
    }
  };
  if (apiKey) set("apiKey", "authorization", `Bearer ${apiKey}`);
  for (const [header, value] of Object.entries(given)) set(`headers.${header}`, header, value);
  return headers;
}
