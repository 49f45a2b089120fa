import { el } from "../view/dom.js";

/** A number of tokens, typed or set with a slider. The slider is logarithmic, and ends at `most`; typing does not. */
export function tokenControl(name: string, least: number, most: number, onChange: () => void) {
  const field = el("input", { type: "number", min: least, step: 1, required: "" });
  const [min, max] = [Math.log10(least), Math.log10(most)];
  const slider = el("input", { type: "range", min, max, step: 0.05, "aria-label": `${name} slider` });
  let value: number | undefined;

  /** Undefined leaves the choice to the replay. */
  function set(tokens: number | undefined): void {
    field.value = `${tokens ?? ""}`;
    take(tokens);
  }
  function take(tokens: number | undefined): void {
    value = tokens;
    slider.valueAsNumber = Math.log10(tokens ?? least);
    slider.ariaValueText = `${tokens} tokens`;
  }
  slider.addEventListener("input", () => {
    set(Number((10 ** slider.valueAsNumber).toPrecision(2)));
    onChange();
  });
  field.addEventListener("input", () => {
    if (!field.validity.valid) return;
    take(field.valueAsNumber);
    onChange();
  });
  field.addEventListener("change", () => field.reportValidity());
  return { element: el("div", { class: "control" }, el("label", {}, name, field), slider), set, get: () => value };
}
