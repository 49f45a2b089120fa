import * as E from "fp-ts/Either";
import type { SessionContext } from "../../engine/session-context.js";
import { verifyAll } from "../../recall/evidence/citations.js";
import { runComputation } from "../../recall/evidence/run-computation.js";
import { presentOf } from "../../recall/time/present.js";
import { refusal } from "../arguments.js";
import type { Reply } from "../define-tool.js";
import type { Args } from "../lcm-compute.js";

export async function compute(context: SessionContext, args: Args): Promise<Reply> {
  const operands = await verifyAll(context, args.operands, "Operand");
  const reply = runComputation(context, await presentOf(context.runtime), args, operands);
  if (E.isLeft(reply)) throw refusal(reply.left);
  return reply.right;
}
