import { tidemarkExtension } from "tidemark/pi";

export default tidemarkExtension({ notices: { language: "en" } });
