// Text only ever enters the page as text nodes and attribute values.

export type Child = Node | string | number | false | undefined | Child[];
type Attribute = string | number | boolean | undefined | ((event: never) => void);
type Attributes = Record<string, Attribute>;

function nodesOf(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodesOf(child);
    if (child === false || child === undefined) return [];
    return typeof child === "number" ? String(child) : child;
  });
}

export function fill<T extends Element>(element: T, ...children: Child[]): T {
  const fragment = document.createDocumentFragment();
  for (const node of nodesOf(children)) fragment.append(node);
  element.replaceChildren(fragment);
  return element;
}

function build<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value as EventListener);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, String(value));
    }
  }
  return fill(element, children);
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return build(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The names whose conditions hold. */
export function classes(names: Record<string, unknown>): string {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}

export function separated(items: Child[], separator = ", "): Child[] {
  return items.flatMap((item, index) => (index ? [separator, item] : [item]));
}

/** Redraws `element`, and gives the keyboard back to the control that takes its place. */
export function redraw(element: Element, ...children: Child[]): void {
  const controls = () => [...element.querySelectorAll<HTMLElement>("a, button, input, select")];
  const active = controls().indexOf(document.activeElement as HTMLElement);
  fill(element, children);
  controls()[active]?.focus({ preventScroll: true });
}
