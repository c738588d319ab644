import type { Step } from '../page-data.js';
import type { CodeView } from './code-view.js';
import { button, element, fill } from './dom.js';

/** Every step shows its own line, and the current one also shows the lines around it. */
export class TraceView {
  readonly node: HTMLElement;
  private readonly items: HTMLElement[];
  private readonly position: HTMLElement = element('span', { 'aria-live': 'polite' });
  private readonly back: HTMLButtonElement;
  private readonly forward: HTMLButtonElement;
  private current: number = 0;

  constructor(steps: readonly Step[], code: CodeView, first: number = 0) {
    this.items = steps.map((step, index) =>
      element(
        'li',
        `step ${step.role}`,
        button(
          'step-head',
          () => this.show(index),
          element('span', 'role', step.label),
          element('span', 'note', step.note),
          element('span', 'place', `${step.location.file}:${step.location.startLine}`),
        ),
        code.render(step),
      ),
    );
    this.back = button({ 'aria-label': 'Previous step' }, () => this.move(-1), '←');
    this.forward = button({ 'aria-label': 'Next step' }, () => this.move(1), '→');
    const controls = element('div', 'stepper', this.position, this.back, this.forward);
    this.node = element(
      'section',
      'trace',
      steps.length > 1 && controls,
      element('ol', '', ...this.items),
    );
    this.show(first);
  }

  move(by: number): void {
    this.show(Math.max(0, Math.min(this.items.length - 1, this.current + by)));
    this.items[this.current]?.scrollIntoView({ block: 'nearest' });
  }

  private show(index: number): void {
    this.items[this.current]?.removeAttribute('aria-current');
    this.items[index]?.setAttribute('aria-current', 'step');
    this.current = index;
    fill(this.position, `Trace: ${index + 1} of ${this.items.length}`);
    // `disabled` would drop the keyboard's focus.
    this.back.ariaDisabled = String(index === 0);
    this.forward.ariaDisabled = String(index === this.items.length - 1);
  }
}
