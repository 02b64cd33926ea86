/** Control characters, and those that reorder text. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export type Child = Node | string | false | undefined;
type Properties<Element> = Partial<Omit<Element, "style" | "innerHTML" | "outerHTML">>;

export function visible(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The one way in which text enters the page, and always as text. */
export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  const nodes = children.filter((child) => child !== false && child !== undefined);
  parent.replaceChildren(...nodes.map((node) => (typeof node === "string" ? visible(node) : node)));
  return parent;
}

/** A string in place of the properties is the class. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: string | Properties<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? properties && { className: properties } : properties);
  return fill(element, ...children);
}

export function link(onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return el("button", { className: "link", onclick }, ...children);
}

export function factList(facts: readonly (readonly [string, Child])[], className = "facts"): HTMLElement {
  return el("dl", className, ...facts.map(([name, value]) => el("div", "", el("dt", "", name), el("dd", "", value))));
}

/** A bar whose parts, each with a class, are as wide as their amounts. */
export function stackedBar(parts: readonly (readonly [className: string, amount: number])[]): HTMLElement {
  const total = parts.reduce((sum, [, amount]) => sum + amount, 0);
  const spans = parts
    .filter(([, amount]) => amount > 0)
    .map(([className, amount]) => {
      const span = el("span", className);
      span.style.width = `${(100 * amount) / total}%`;
      return span;
    });
  return el("div", "bar", ...spans);
}
