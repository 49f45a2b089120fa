import type { Command } from "../command.js";
import { checkpoints } from "./checkpoints.js";
import { compact } from "./compact.js";
import { copy } from "./copy.js";
import { deleteCommand } from "./delete.js";
import { doctor } from "./doctor.js";
import { embed } from "./embed.js";
import { exportCommand } from "./export.js";
import { hermes } from "./hermes.js";
import { importCommand } from "./import.js";
import { inspect } from "./inspect.js";
import { list } from "./list.js";
import { mcp } from "./mcp.js";
import { opener } from "./opener.js";
import { pin, unpin } from "./pin.js";
import { search } from "./search.js";
import { show } from "./show.js";
import { status } from "./status.js";

/** In the order of the help. */
export const commands: readonly Command[] = [
  compact,
  importCommand,
  list,
  search,
  show,
  opener,
  exportCommand,
  deleteCommand,
  pin,
  unpin,
  status,
  inspect,
  doctor,
  checkpoints,
  embed,
  copy,
  mcp,
  hermes,
];
