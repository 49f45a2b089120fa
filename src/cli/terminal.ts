/** What the command line needs of a process. */
export interface Host {
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Whether a person is watching standard error. */
  readonly isInteractive: boolean;
  readInput(): Promise<Uint8Array>;
  /** Resolves once the text is taken, so that a long output does not pile up in memory. */
  writeOutput(text: string): Promise<void>;
  writeError(text: string): void;
}

/** The reader of standard output has had enough, as `head` does. Not a failure. */
export class OutputClosed extends Error {}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed
const ESCAPE_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const CONTROL = /[^\P{Cc}\n\t]/gu;
const PROGRESS_MS = { interactive: 250, logged: 2_000 };

/** Conversations hold what tools printed, and a terminal would obey it. */
const printable = (text: string): string =>
  text.replace(ESCAPE_SEQUENCE, "").replace(/\r\n?/g, "\n").replace(CONTROL, "");

/** All output goes through here, so that none of it can hold an escape sequence. */
export class Terminal {
  private lastProgress = Date.now();
  /** The length of the progress line that is showing. */
  private showing = 0;

  constructor(readonly host: Host) {}

  /** The result, on standard output. */
  print(text: string): Promise<void> {
    this.clearProgress();
    return this.host.writeOutput(`${printable(text)}\n`);
  }

  printJson(value: unknown): Promise<void> {
    return this.printJsonText(JSON.stringify(value, undefined, 2));
  }

  /** JSON escapes most control characters itself. Escaping the rest loses nothing. */
  printJsonText(json: string): Promise<void> {
    this.clearProgress();
    const escaped = json.replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
    return this.host.writeOutput(`${escaped}\n`);
  }

  /** Everything but the result, on standard error. */
  note(text: string): void {
    this.clearProgress();
    this.host.writeError(`${printable(text)}\n`);
  }

  /** Shows nothing for work that is soon done. */
  progress(text: string): void {
    const { isInteractive } = this.host;
    if (Date.now() - this.lastProgress < PROGRESS_MS[isInteractive ? "interactive" : "logged"]) return;
    this.lastProgress = Date.now();
    this.clearProgress();
    this.host.writeError(isInteractive ? text : `${text}\n`);
    this.showing = isInteractive ? text.length : 0;
  }

  private clearProgress(): void {
    if (this.showing > 0) this.host.writeError(`\r${" ".repeat(this.showing)}\r`);
    this.showing = 0;
  }
}
