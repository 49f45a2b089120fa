// The script of the playground's page.
import { button, el, fill, pageData } from "../view/dom.js";
import { mountInspector } from "../view/mount-inspector.js";
import type { Answer, Job, PlaygroundData } from "./protocol.js";
import { tokenControl } from "./token-control.js";

/** How long the controls must rest before a replay starts. */
const REST_MS = 80;

const data = pageData<PlaygroundData>();
// A worker from a blob inherits the page's policy.
const worker = new Worker(URL.createObjectURL(new Blob([data.worker], { type: "text/javascript" })));

const picker = el("input", { type: "file", hidden: "" });
const conversations = el("select", { "aria-label": "Conversation", hidden: "" });
const windowControl = tokenControl("Window", 1_000, 1_000_000, replaySoon);
const budgetControl = tokenControl("Budget", 100, 10_000, replaySoon);
const status = el("p", { role: "status" });
const progress = el("progress", { "aria-label": "Replay", value: 0 });
const root = el("main");
const draw = mountInspector(root);

let file = new File([data.sample], "conversation.json");
let newest = 0;
let resting: ReturnType<typeof setTimeout> | undefined;
/** Whether the page shows the chosen conversation, if with other settings. */
let isDrawn = false;

function replaySoon(): void {
  const id = ++newest;
  root.ariaBusy = "true";
  clearTimeout(resting);
  resting = setTimeout(() => {
    const settings = { window: windowControl.get(), budget: budgetControl.get() ?? 4_000 };
    worker.postMessage({ id, file, conversation: Math.max(0, conversations.selectedIndex), ...settings } satisfies Job);
  }, REST_MS);
}

function startAfresh(): void {
  isDrawn = false;
  windowControl.set(undefined);
  replaySoon();
}

function open(chosen: File | undefined): void {
  if (!chosen) return;
  file = chosen;
  fill(conversations).hidden = true;
  startAfresh();
}

function say(text: string, kind = ""): void {
  Object.assign(fill(status, text), { className: kind, title: text });
}

function receive(answer: Answer): void {
  if (answer.type === "progress") progress.value = answer.done;
  else if (answer.type === "contents") {
    const options = answer.names.map((name) => el("option", {}, name));
    if (conversations.length === 0) fill(conversations, options).hidden = options.length < 2;
    say(["Drop a transcript anywhere. It never leaves this browser", ...answer.skipped].join(". ").concat("."));
  } else {
    if (answer.type === "failure") say(answer.message, "failure");
    else {
      draw(answer.report, { keepPlace: isDrawn });
      isDrawn = true;
      if (windowControl.get() === undefined) windowControl.set(answer.report.calls[0]?.window);
    }
    root.classList.toggle("stale", answer.type === "failure");
    root.ariaBusy = "false";
    progress.value = 0;
  }
}

worker.addEventListener("message", ({ data: answer }: MessageEvent<Answer>) => answer.id === newest && receive(answer));
worker.addEventListener("error", ({ message }) => say(`The engine stopped: ${message}`, "failure"));
conversations.addEventListener("change", startAfresh);
picker.addEventListener("change", () => {
  open(picker.files?.[0]);
  // Or choosing the same file again, after it has grown, would be no change.
  picker.value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  open(event.dataTransfer?.files[0]);
});

const choose = button({ class: "open" }, () => picker.click(), "Open a transcript…");
const controls = [choose, picker, conversations, status, windowControl.element, budgetControl.element, progress];
document.body.append(el("section", { class: "controls", "aria-label": "Playground" }, controls), root);
budgetControl.set(4_000);
startAfresh();
