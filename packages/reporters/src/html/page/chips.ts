import { button, element, numeral } from './dom.js';

/** Buttons that each let one value through. With none pressed, all pass. */
export class Chips<Value extends string> {
  readonly node: HTMLElement;
  private readonly chips: Map<Value, HTMLButtonElement> = new Map();

  /** Each chip is coloured by its `data-` attribute of the label's name. */
  constructor(label: string, values: readonly Value[], onChange: () => void) {
    for (const value of values) {
      const tone = { [`data-${label.toLowerCase()}`]: value };
      const chip = button(
        { class: 'chip', ...tone, 'aria-pressed': 'false' },
        () => {
          chip.ariaPressed = String(chip.ariaPressed !== 'true');
          onChange();
        },
        value,
        element('b', ''),
      );
      this.chips.set(value, chip);
    }
    const group = { class: 'chips', role: 'group', 'aria-label': label };
    this.node = element('div', group, ...this.chips.values());
  }

  /** The items that pass. Each chip is given the number that choosing it would show. */
  apply<Item>(items: Item[], valueOf: (item: Item) => Value | undefined): Item[] {
    const chosen = new Set<Value | undefined>();
    for (const [value, chip] of this.chips) {
      const count = items.filter((item) => valueOf(item) === value).length;
      chip.lastElementChild?.replaceChildren(numeral(count));
      if (chip.ariaPressed === 'true') chosen.add(value);
    }
    return chosen.size === 0 ? items : items.filter((item) => chosen.has(valueOf(item)));
  }

  reset(): void {
    for (const chip of this.chips.values()) chip.ariaPressed = 'false';
  }
}
