import { loadDateFinder } from "../../../adapters/time/load-date-finder.js";
import { loadZone } from "../../../adapters/time/load-zone.js";
import type { Present } from "../../../core/recall/time/parse-period.js";
import type { Runtime } from "../../engine/runtime.js";

/** The engine's clock and zone, with what it takes to read dates by them. */
export async function presentOf(runtime: Runtime): Promise<Present> {
  const [zone, findDates] = await Promise.all([loadZone(runtime.settings.timeZone), loadDateFinder()]);
  return { now: runtime.now(), zone, findDates };
}
