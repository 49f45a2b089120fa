/** What a step of a shell command does, in a form that tells whether a later run has done it again. */
export interface Job {
  /** The program and what it is told to do, whatever the flags and operands: `npm test`. */
  readonly name: string;
  /** What this run covers. */
  readonly covers: readonly string[];
  /** A run that covers any of these has done all that this one did. */
  readonly coveredBy: readonly string[];
}

// Unlike `npm test` or `go test`, it has no second word but the tests to run.
const PYTEST = /^(?:\w+ (?:-m|run) )?pytest/;
/** Not a flag, a redirection or a bare number, which is mostly a flag's value. */
const OPERAND = /^(?!\d+$)[\w./'][^>]*$/;
const MOST_LEVELS = 6;

/** `pytest tests` covers `pytest tests/a.py`, which does not cover `pytest tests/b.py`. The same goes for `cd` folders. */
export function jobOf(step: string, folder: string | undefined): Job {
  const isPytest = PYTEST.test(step);
  const words = step
    .replace(PYTEST, "pytest")
    .split(" ")
    .filter((word) => OPERAND.test(word));
  const length = isPytest ? 1 : /^(?:run|exec)$/.test(words[1] ?? "") ? 3 : 2;
  const name = words.slice(0, length).join(" ");
  const target = words
    .slice(length)
    .map((word) => word.replace(/^\.\/|\/?\.*$/g, ""))
    .join(" ");
  const parents = Array.from(target.matchAll(/\/|::/g), ({ index }) => target.slice(0, index));
  const targets = [...new Set([target, "", ...parents.slice(-MOST_LEVELS)])];
  const at = (place: string, scope = target) => `run ${name} ${scope} in ${place}`;
  // A run with no `cd` may have been in any folder.
  const [own, standIns] = folder === undefined ? ["unknown", ["any"]] : [folder, [folder, "unknown"]];
  return {
    name,
    covers: [at(own), at("any")],
    coveredBy: standIns.flatMap((place) => targets.map((scope) => at(place, scope))),
  };
}
