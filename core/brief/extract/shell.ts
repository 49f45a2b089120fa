import { patchedFiles } from "./action.js";

export interface ShellCommand {
  /** The command without its preamble and without any inline document. */
  readonly line: string;
  /** Where its preamble goes with `cd`, if anywhere. */
  readonly folder: string | undefined;
  /** Each command of the line that does something, as opposed to looking around. */
  readonly working: readonly string[];
  /** Whether the exit code is that of a working command. A search that finds nothing has not failed. */
  readonly endsInWork: boolean;
  readonly read: readonly string[];
  readonly changed: readonly string[];
}

const PREAMBLE = /^(?:(?:ba|z)?sh -l?c |cd [^\s;&]+ ?(?:&&|;) ?|[A-Z_]+=[^\s$]* |timeout \d+s? |sudo )+/;
const LOOKING =
  /^(?:cat|head|tail|sed|nl|less|ls|find|fd|grep|rg|wc|echo|printf|pwd|cd|which|tree|awk|jq|sort|uniq|cut|tr|xargs|tee|sleep|true|test|diff|stat|ps|pgrep|lsof|for|do|done|if|then|fi|git (?:status|diff|log|show|grep|branch|add|rev-parse))(?: |$)|^[^\w./]|^$| --(?:version|help)\b/;
const VIEWER = /^(?:cat|head|tail|sed|nl|less) /;
const FILE = /^[\w./~@-]*\w\.[A-Za-z]\w{0,5}$/;
const QUOTED = /"[^"]*"|'[^']*'/g;

/** A rough reading of a shell command: enough to tell work from looking around, and which files it names. */
export function readShell(command: string): ShellCommand {
  const uncommented = command.trim().replace(/^(?:#.*\n)+/, "");
  const whole = uncommented.replace(PREAMBLE, "");
  const folder = /\bcd ([^\s;&]+)/.exec(uncommented.slice(0, -whole.length))?.[1];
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
  return { line, folder, working, endsInWork, read, changed };
}
