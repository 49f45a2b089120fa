import type { Operand } from "./operand.js";
import { cue } from "./words.js";

export const operations = ["sum", "difference", "count_distinct", "date_interval", "order", "latest_fact"] as const;
export type Operation = (typeof operations)[number];

const TIME_UNITS = "days|weeks|months|years|tage|wochen|monate|jahre";
const ASKS_TIME = cue(`how long|how many (?:${TIME_UNITS})|wie lange|wie ?viele (?:${TIME_UNITS})`);
const BETWEEN = cue(
  "between|since|ago|until|before|after|passed|elapsed|apart|zwischen|seit|her|bis|vor|nach|vergangen",
);
const TOTAL = cue("total|sum|altogether|combined|add up|in all|insgesamt|zusammen|summe|gesamt\\p{L}*");
const DIFFERENCE = cue(
  "difference|how (?:much|many) (?:more|less|fewer|cheaper|longer|shorter|higher|lower)|unterschied|differenz|wie ?viele? (?:mehr|weniger|teurer|günstiger|billiger)",
);
const ORDER = cue("order|sequence|chronological\\p{L}*|first|earlier|earliest|reihenfolge|zuerst|früher");
const LATEST = cue("latest|current(?:ly)?|now|most recent(?:ly)?|aktuell\\p{L}*|zuletzt|jetzt|neueste\\p{L}?|derzeit");
const HOW_MANY = cue("how (?:many|often)|count|number of|wie ?viele|wie oft|anzahl");
const DISTINCT = cue("different|distinct|times|often|verschiedene\\p{L}?|oft|mal");

/** What an English or German question asks for, going by its cue words. Undefined if they do not settle it. */
export function inferOperation(question: string, operands: readonly Operand[]): Operation | undefined {
  const asks = (pattern: RegExp) => pattern.test(question);
  const areAmounts = operands.every(({ value, unit }) => value !== undefined || unit !== undefined);
  if (asks(ASKS_TIME) && asks(BETWEEN) && !areAmounts && !asks(TOTAL)) return "date_interval";
  if (asks(DIFFERENCE)) return "difference";
  if (asks(HOW_MANY) && !areAmounts && (asks(DISTINCT) || operands.every(({ key }) => key !== undefined)))
    return "count_distinct";
  if (asks(TOTAL)) return "sum";
  if (asks(LATEST) !== asks(ORDER)) return asks(LATEST) ? "latest_fact" : "order";
  return asks(HOW_MANY) && areAmounts ? "sum" : undefined;
}
