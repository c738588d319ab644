import { Flag, Form, NONE, Op } from '../../ir/module-ir.js';
import { unwrap, type Syntax } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';
import { fieldName } from './targets.js';
import { elementOf, lowerType, makeObject, pointee, zeroOf } from './types.js';

/** The type of a literal as it is written, or else the node that stands for it. */
type Expected = Syntax | number;

export function lowerComposite(cx: Lowering, node: Syntax): number {
  return lowerBraces(cx, node.field('body') ?? node, node.field('type') ?? NONE, node);
}

/** An element may leave out its type. */
function lowerElement(cx: Lowering, written: Syntax, type: () => Expected, hint?: string): number {
  const node = unwrap(written);
  return node.type === 'literal_value'
    ? lowerBraces(cx, node, type(), node)
    : lowerExpression(cx, node, hint);
}

function lowerBraces(cx: Lowering, body: Syntax, expected: Expected, at: Syntax): number {
  const written = typeof expected === 'number' ? undefined : pointee(expected);
  let element: Expected | undefined = elementOf(written);
  if (element && written?.type !== 'map_type') {
    // No element shows the type of an empty list, which a library may fill.
    if (body.parts.length === 0) return zeroOf(cx, written, at);
    // One node serves all the rows of a table whose type is written out in place.
    if (element.type === 'struct_type') element = lowerType(cx, element);
    const type = element;
    const values = body.parts.map((part) =>
      lowerElement(cx, part.field('value') ?? part, () => type),
    );
    return cx.add(Op.Array, at, values);
  }
  const isMap = element !== undefined;
  const type = typeof expected === 'number' ? expected : isMap ? NONE : lowerType(cx, written);
  const object = makeObject(cx, type, at);
  const inner = (): Expected =>
    element ?? (type === NONE ? NONE : cx.add(Op.Type, at, [type], '[]', Form.Part));
  body.parts.forEach((part, position) => {
    const [key, value = part] = part.type === 'keyed_element' ? part.parts.map(unwrap) : [];
    // Another package shows no field in lower case, so its type is a map and the key a variable.
    const isVariable = written?.type === 'qualified_type' && /^[a-z]/.test(key?.text ?? '');
    const isField = !isMap && !isVariable && key?.type === 'identifier';
    const index = key && !isField ? lowerElement(cx, key, () => NONE) : NONE;
    const name = isField ? key.text : key ? fieldName(cx, index) : `${position}`;
    const held = lowerElement(cx, value, inner, key && name);
    if (name === undefined) cx.add(Op.StoreIndex, part, [object, held, index]);
    else cx.add(Op.Define, part, [object, held], name, key ? 0 : Flag.Positional);
  });
  return object;
}
