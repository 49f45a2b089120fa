import { type Fields, isFields } from "../../../core/transcript/json.js";
import { without } from "../../formats/content.js";
import { forcesTool } from "../shared/forces-tool.js";

/** A request's body without what would keep the model from writing a summary: an output schema, or a forced call. */
export function askingForProse(body: Fields): Fields {
  const { tool_choice, text, output_config } = body;
  return {
    ...without(body, "response_format", "output_format", ...(forcesTool(tool_choice) ? ["tool_choice"] : [])),
    ...(isFields(text) && { text: without(text, "format") }),
    ...(isFields(output_config) && { output_config: without(output_config, "format") }),
  };
}
