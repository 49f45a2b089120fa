import { createHash } from "node:crypto";

/** A bundled script and its style sheet. */
export interface Assets {
  readonly script: string;
  readonly style: string;
}

const ICON =
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><path d='M2 3h12M2 8q3-3 6 0t6 0M2 12.5q3-3 6 0t6 0' fill='none' stroke='#0e8fa3' stroke-width='2'/></svg>";

const hashOf = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/**
 * One page that holds all it needs. Its policy lets only its own script and style run, and allows no request.
 * `data` is the only place for a conversation's text, and has no `<` left that could end its element.
 */
export function pageHtml({ script, style }: Assets, data: unknown, { hasWorker = false } = {}): string {
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    `worker-src ${hasWorker ? "blob:" : "'none'"}`,
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tidemark</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</html>
`;
}
