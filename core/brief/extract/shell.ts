import { patchedFiles } from "./action.js";

export interface ShellCommand {
  /** The command without its preamble and without any inline document. */
  readonly line: string;
  /** Each command of the line that does something, as opposed to looking around. */
  readonly working: readonly string[];
  /** Whether the exit code is that of a working command. A search that finds nothing has not failed. */
  readonly endsInWork: boolean;
  readonly read: readonly string[];
  readonly changed: readonly string[];
}

const PREAMBLE = /^(?:(?:ba|z)?sh -l?c |cd [^\s;&]+ ?(?:&&|;) ?|[A-Z_]+=[^\s$]* |timeout \d+s? |sudo )+/;
const LOOKING =
  /^(?:cat|head|tail|sed|nl|less|ls|find|fd|grep|rg|wc|echo|printf|pwd|cd|which|tree|awk|jq|sort|uniq|cut|tr|xargs|tee|sleep|true|test|diff|stat|ps|pgrep|lsof|for|do|done|if|then|fi|git (?:status|diff|log|show|grep|branch|add|rev-parse))(?: |$)|^[^\w./]|^$/;
const VIEWER = /^(?:cat|head|tail|sed|nl|less) /;
const FILE = /^[\w./~@-]*\w\.[A-Za-z]\w{0,5}$/;
const QUOTED = /"[^"]*"|'[^']*'/g;

/** A rough reading of a shell command: enough to tell work from looking around, and which files it names. */
export function readShell(command: string): ShellCommand {
  const whole = command
    .trim()
    .replace(/^(?:#.*\n)+/, "")
    .replace(PREAMBLE, "");
  const document = whole.search(/<<-? ?['"]?\w+['"]?[^\n]{0,200}\n/);
  const line = document < 0 ? whole : whole.slice(0, whole.indexOf("\n", document));
  const [working, read, changed]: [string[], string[], string[]] = [[], [], patchedFiles(whole)];
  let endsInWork = false;
  for (const part of line.replace(QUOTED, "''").split(/&&|\|\|?|[;\n]/)) {
    const step = part.trim().replace(PREAMBLE, "");
    const words = step.split(" ");
    const target = /(?:^| )>>? ?(\S+)/.exec(step)?.[1];
    if (target && FILE.test(target)) changed.push(target);
    else if (VIEWER.test(step))
      for (const file of words.filter((word) => FILE.test(word))) (/^sed -i/.test(step) ? changed : read).push(file);
    if (step) endsInWork = !LOOKING.test(step);
    if (step && endsInWork) working.push(step);
  }
  return { line, working, endsInWork, read, changed };
}

/** What makes two runs the same job: the program and what it is told to do, whatever the flags. */
export function jobOf(step: string): string {
  // Unlike `npm test` or `go test`, it has no second word but the tests to run.
  if (/^(?:\w+ (?:-m|run) )?pytest/.test(step)) return "pytest";
  const words = step.split(" ").filter((word) => /^[\w./]/.test(word) && !word.includes(">"));
  return words.slice(0, /^(?:run|exec)$/.test(words[1] ?? "") ? 3 : 2).join(" ");
}
