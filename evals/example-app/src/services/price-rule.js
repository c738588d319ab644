/** A formula over `price` and `quantity`, such as `price * quantity * 0.9`. */
export class PriceRule {
  constructor(formula) {
    this.formula = formula;
  }

  total(price, quantity) {
    const compute = new Function('price', 'quantity', `return ${this.formula};`); // bug: code-injection
    return Number(compute(price, quantity));
  }
}
