import * as E from "fp-ts/Either";
import { type Calibration, type Reading, safeScale, scaleOf } from "../fill/gauge.js";
import { type Problem, problem } from "../problem.js";

/** The room for conversation messages, in estimated tokens. */
export interface Budget {
  /** What they must stay within for the request to fit. */
  readonly space: number;
  /** What they may take before the next compaction is due. */
  readonly goal: number;
}

export interface Window {
  /** The window less the reserved output. */
  readonly room: number;
  readonly point: number;
  /** The estimated size of the system prompt and tools. */
  readonly fixed: number;
}

/** Less than this leaves no room for a request and a reference to the rest. */
const LEAST_SPACE = 64;

export function budgetFor({ room, point, fixed }: Window, calibration: Calibration): E.Either<Problem, Budget> {
  const whole = room / safeScale(calibration) - fixed;
  // The margin for estimation error gives way before the conversation is refused.
  const visible = Math.max(whole, (room - fixed * scaleOf(calibration)) / 2);
  if (room / safeScale(calibration) < LEAST_SPACE && fixed < room / 2) {
    return E.left(problem("CONTEXT_OVERFLOW", `${room} tokens are too few for any summary. Use a larger window.`));
  }
  if (visible < LEAST_SPACE) {
    return E.left(
      problem(
        "PROMPT_TOO_LARGE",
        `The system prompt and tools alone take about ${fixed} tokens of the ${room} that the window leaves for input, and compaction cannot shorten them. Use a larger window, fewer tools or a shorter system prompt.`,
      ),
    );
  }
  const hidden = hiddenTokens(calibration, room);
  const space = Math.max(visible - hidden / safeScale(calibration), LEAST_SPACE, visible * 0.05);
  const belowPoint = (point - hidden) / scaleOf(calibration) - fixed;
  return E.right({
    space: Math.floor(space),
    goal: Math.floor(Math.min(space, Math.max(belowPoint, Math.min(space, point) / 2))),
  });
}

/** A provider accepted the hidden tokens. If they seem to fill the window by themselves, the window is misstated. */
const hiddenTokens = ({ hidden }: Calibration, room: number): number => (hidden < room * 0.9 ? hidden : 0);

/** Whether a request might not fit. A measured reading includes the hidden tokens; an estimated one does not. */
export const mayOverflow = ({ atMost, measured }: Reading, calibration: Calibration, room: number): boolean =>
  atMost + (measured ? 0 : hiddenTokens(calibration, room)) > room;
