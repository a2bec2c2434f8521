// Text only ever enters the page as text nodes and attribute values.

export type Child = Node | string | number | false | undefined | Child[];
type Attribute = string | number | boolean | undefined | ((event: never) => void);
type Attributes = Record<string, Attribute>;

function append(parent: ParentNode, child: Child): void {
  if (Array.isArray(child)) child.forEach((one) => append(parent, one));
  else if (typeof child === "number") parent.append(String(child));
  else if (child !== false && child !== undefined) parent.append(child);
}

function fragmentWith(children: Child[]): DocumentFragment {
  const fragment = document.createDocumentFragment();
  append(fragment, children);
  return fragment;
}

export function fill<T extends Element>(element: T, ...children: Child[]): T {
  element.replaceChildren(fragmentWith(children));
  return element;
}

function build<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  append(element, children);
  return element;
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

/** If a control in `element` has the keyboard, the one in its place has it after `change`. */
function keepingFocus(element: Element, change: () => void): void {
  if (!element.contains(document.activeElement)) return change();
  const controls = () => [
    ...element.querySelectorAll<HTMLElement>("a, button, input, select, summary"),
  ];
  const active = controls().indexOf(document.activeElement as HTMLElement);
  change();
  controls()[active]?.focus({ preventScroll: true });
}

/** Redraws `element`, and gives the keyboard back to the control that takes its place. */
export function redraw(element: Element, ...children: Child[]): void {
  keepingFocus(element, () => fill(element, children));
}

function imitate(element: HTMLElement, model: HTMLElement): void {
  for (const name of element.getAttributeNames()) {
    if (!model.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const name of model.getAttributeNames()) {
    const value = model.getAttribute(name) ?? "";
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  element.onclick = model.onclick;
  element.oncontextmenu = model.oncontextmenu;
  imitateChildren(element, model);
}

function imitateChildren(parent: ParentNode, model: ParentNode): void {
  let node = parent.firstChild;
  for (let wanted = model.firstChild; wanted;) {
    const [next, nextWanted] = [node?.nextSibling ?? null, wanted.nextSibling];
    if (!node) parent.append(wanted);
    else if (node.nodeName !== wanted.nodeName) node.replaceWith(wanted);
    else if (node instanceof HTMLElement) imitate(node, wanted as HTMLElement);
    else if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    [node, wanted] = [next, nextWanted];
  }
  while (node?.nextSibling) node.nextSibling.remove();
  node?.remove();
}

/**
 * As `redraw`, but changes the nodes that are there, so the browser keeps their style and layout.
 * It is for plain HTML whose only handlers are `onclick` and `oncontextmenu`.
 */
export function refill(element: Element, ...children: Child[]): void {
  keepingFocus(element, () => imitateChildren(element, fragmentWith(children)));
}
