import { harmlessText } from '../../harmless-text.js';

export type Child = Node | string | false | undefined;
type Attributes = Readonly<Record<string, string>>;

function nodesOf(children: readonly Child[]): (Node | string)[] {
  return children.flatMap((child) =>
    typeof child === 'string' ? harmlessText(child) : child || [],
  );
}

/** The only way that text enters the page. A lone string in place of attributes is the class. */
export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  attributes: Attributes | string,
  ...children: Child[]
): HTMLElementTagNameMap[Name] {
  const node = document.createElement(name);
  const all = typeof attributes === 'string' ? { class: attributes } : attributes;
  for (const [key, value] of Object.entries(all)) {
    if (value !== '') node.setAttribute(key, harmlessText(value));
  }
  node.append(...nodesOf(children));
  return node;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...nodesOf(children));
}

export function button(
  attributes: Attributes | string,
  onClick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const node = element('button', attributes, ...children);
  node.addEventListener('click', onClick);
  return node;
}

/** Keeps its order inside a right-to-left box, which cuts a long path's start and not its end. */
export function pathNode(path: string): HTMLElement {
  return element('bdi', { dir: 'ltr' }, path);
}

export function numeral(count: number): string {
  return count.toLocaleString('en-US');
}

export function emptyView(title: string, text?: string, action?: Child): HTMLElement {
  return element('div', 'empty', element('h2', '', title), text && element('p', '', text), action);
}

export function folded(summary: string, ...children: Child[]): HTMLElement {
  return element('details', '', element('summary', '', summary), ...children);
}
