// The script of the page that `tidemark inspect` writes.
import type { Report } from "../report.js";
import { el, pageData } from "./dom.js";
import { mountInspector } from "./mount-inspector.js";

mountInspector(document.body.appendChild(el("main")))(pageData<Report>());
