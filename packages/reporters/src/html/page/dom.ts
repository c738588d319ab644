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

/** Each choice is a value and its label. */
export function menu(
  label: string,
  choices: readonly [string, string][],
  onChange: () => void,
): HTMLSelectElement {
  const options = choices.map(([value, text]) =>
    Object.assign(element('option', '', text), { value }),
  );
  const node = element('select', { 'aria-label': label }, ...options);
  node.addEventListener('change', onChange);
  return node;
}

export function searchBox(label: string, onInput: () => void): HTMLInputElement {
  const node = element('input', { type: 'search', 'aria-label': label, placeholder: label });
  node.addEventListener('input', onInput);
  return node;
}

export function numeral(count: number): string {
  return count.toLocaleString('en-US');
}

export function folded(summary: string, ...children: Child[]): HTMLElement {
  return element('details', '', element('summary', '', summary), ...children);
}
