/** The position that an arrow, page, Home or End key leads to in a row of `count`; undefined for other keys. */
export function steppedTo(event: KeyboardEvent, from: number, count: number): number | undefined {
  const steps: Readonly<Record<string, number>> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    PageDown: -10,
    PageUp: 10,
    Home: -count,
    End: count,
  };
  const step = steps[event.key];
  if (step === undefined || event.altKey || event.metaKey) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(count - 1, from + step));
}

/** Makes a row of buttons one tab stop, within which the keys move and choose. Returns a way to mark the chosen one. */
export function choiceRow(buttons: readonly HTMLButtonElement[]): (chosen: number | undefined) => void {
  for (const [index, each] of buttons.entries()) {
    each.addEventListener("keydown", (event) => {
      const next = buttons[steppedTo(event, index, buttons.length) ?? -1];
      next?.focus();
      next?.click();
    });
  }
  return (chosen) => {
    for (const [index, each] of buttons.entries()) {
      each.tabIndex = index === (chosen ?? 0) ? 0 : -1;
      each.setAttribute("aria-pressed", String(index === chosen));
    }
  };
}
