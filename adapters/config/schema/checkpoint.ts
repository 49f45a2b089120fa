import { flag } from "../codecs.js";
import { setting } from "../setting.js";

export const checkpointSchema = {
  required: setting(flag, false, "Compact nothing until the sink has confirmed the checkpoint."),
};
