import type { Command } from "../command.js";
import { compact } from "./compact.js";
import { deleteCommand } from "./delete.js";
import { exportCommand } from "./export.js";
import { importCommand } from "./import.js";
import { list } from "./list.js";
import { pin, unpin } from "./pin.js";
import { search } from "./search.js";
import { show } from "./show.js";

/** In the order of the help. */
export const commands: readonly Command[] = [
  compact,
  importCommand,
  list,
  search,
  show,
  exportCommand,
  deleteCommand,
  pin,
  unpin,
];
