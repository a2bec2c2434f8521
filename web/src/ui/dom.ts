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

/** If `change` takes away the control that has the keyboard, the one in its place gets it. */
function keepingFocus(element: Element, change: () => void): void {
  const focused = document.activeElement as HTMLElement;
  if (!element.contains(focused)) return change();
  const controls = () => [
    ...element.querySelectorAll<HTMLElement>("a, button, input, select, summary"),
  ];
  const position = controls().indexOf(focused);
  change();
  if (document.activeElement !== focused) controls()[position]?.focus({ preventScroll: true });
}

/** Redraws `element`, and gives the keyboard back to the control that takes its place. */
export function redraw(element: Element, ...children: Child[]): void {
  keepingFocus(element, () => fill(element, children));
}

const HANDLERS = ["onchange", "onclick", "oncontextmenu", "oninput", "onkeydown", "onpointerdown"];

function imitate(element: HTMLElement, model: HTMLElement): void {
  for (const name of element.getAttributeNames()) {
    if (!model.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const name of model.getAttributeNames()) {
    const value = model.getAttribute(name) ?? "";
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  for (const name of HANDLERS) Reflect.set(element, name, Reflect.get(model, name));
  const entered = model.matches("input, select") && (model as HTMLInputElement).value;
  imitateChildren(element, model);
  if (entered !== false) (element as HTMLInputElement).value = entered;
}

/** A press that began on one button must not end on another, as when Cancel becomes Search. */
function canBecome(node: Node, wanted: Node): boolean {
  const isButton = node.nodeName === "BUTTON";
  return (
    node.nodeName === wanted.nodeName && (!isButton || node.textContent === wanted.textContent)
  );
}

function imitateChildren(parent: ParentNode, model: ParentNode): void {
  let node = parent.firstChild;
  for (let wanted = model.firstChild; wanted;) {
    const [next, nextWanted] = [node?.nextSibling ?? null, wanted.nextSibling];
    if (!node) parent.append(wanted);
    else if (!canBecome(node, wanted)) node.replaceWith(wanted);
    else if (node instanceof HTMLElement) imitate(node, wanted as HTMLElement);
    else if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    [node, wanted] = [next, nextWanted];
  }
  while (node?.nextSibling) node.nextSibling.remove();
  node?.remove();
}

/**
 * As `redraw`, but changes the nodes that are there. So a click or a drag that is under way goes on,
 * and the browser keeps their style and layout. It is for plain HTML with the `HANDLERS` above.
 * `children` are only a model, so a handler must find its element by the event's `currentTarget`.
 */
export function refill(element: Element, ...children: Child[]): void {
  keepingFocus(element, () => imitateChildren(element, fragmentWith(children)));
}
