export type Child = Node | string | false | undefined | readonly Child[];
type Attributes = Readonly<Record<string, string | number | undefined>>;

/** Makes an element. Strings become text nodes, and nothing in the page makes elements any other way. */
export const el = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] => fill(withAttributes(document.createElement(tag), attributes), children);

export const svg = (tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]): SVGElement =>
  fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = el("button", { type: "button", ...attributes }, children);
  made.addEventListener("click", onClick);
  return made;
}

/** Replaces an element's children. */
export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  const add = (child: Child): void => {
    if (typeof child === "string" || child instanceof Node) parent.append(child);
    else if (child) child.forEach(add);
  };
  parent.replaceChildren();
  add(children);
  return parent;
}

/** Sets lengths as shares of the parent, through the CSSOM: the page's policy forbids `style` attributes. */
export function place<Made extends HTMLElement>(
  element: Made,
  shares: Partial<Record<"left" | "width" | "bottom" | "height", number>>,
): Made {
  for (const [name, share] of Object.entries(shares)) element.style.setProperty(name, `${share * 100}%`);
  return element;
}

function withAttributes<Made extends Element>(element: Made, attributes: Attributes): Made {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) element.setAttribute(name, `${value}`);
  return element;
}

/** What `pageHtml` put into the page. */
export const pageData = <Data>(): Data => JSON.parse(document.getElementById("data")?.textContent ?? "");
