import { ts } from 'ts-morph';
import { targetsOf, type Part } from './definitions.js';
import type { Program } from './program.js';
import { sourceOf, wrapped } from './source-file.js';
import {
  ANY,
  ASSIGNMENT,
  below,
  callTaking,
  calledName,
  fieldOf,
  hasOperator,
  isAccess,
  isCall,
} from './syntax.js';
import { methodCallOn, takenBy, type Call, type Fields } from './syntax.js';

const CLEANS = /escap|saniti|clean|xss/i;
/** Middleware from these packages rewrites the fields of every request. */
const CLEANING_PACKAGE =
  /['"](xss-clean|express-xss-sanitizer|express-auto-?sanitizer?|perfect-express-sanitizer|express-sanitized?)['"]/;

/** A value that is put into a field, or the library call `by` which the field is rewritten. */
export interface Write extends Part {
  by?: Call;
}

/** What is written to the part `fields` of a variable, also under other names and in callees. */
export function writesThrough(
  program: Program,
  declaration: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement,
  fields: Fields,
  seen: Set<ts.Node> = new Set(),
): Write[] {
  const { name } = declaration;
  if (seen.has(declaration) || fields.length === 0) return [];
  seen.add(declaration);
  if (ts.isIdentifier(name)) {
    return sourceOf(name)
      .usesOf(declaration)
      .flatMap((use) => writesAt(program, use, fields, seen));
  }
  return [...name.elements].filter(ts.isBindingElement).flatMap((element) => {
    const rest = below(takenBy(element), fields);
    return rest ? writesThrough(program, element, rest, seen) : [];
  });
}

function writesAt(program: Program, holder: ts.Node, fields: Fields, seen: Set<ts.Node>): Write[] {
  const node = wrapped(holder);
  const { parent } = node;
  const [method, call] = [methodCallOn(node), callTaking(node)];
  if (fields.length === 0) return [];
  if (method && /^(push|unshift)$/.test(calledName(method))) {
    return (method.arguments ?? []).map((one) => ({ node: one, fields: fields.slice(1) }));
  }
  if (isAccess(parent) && parent.expression === node) {
    const rest = below([fieldOf(parent)], fields);
    const { parent: above } = wrapped(parent);
    if (rest === undefined) return [];
    const isTarget = hasOperator(above, ASSIGNMENT) && above.left === wrapped(parent);
    return isTarget ? [{ node: above.right, fields: rest }] : writesAt(program, parent, rest, seen);
  }
  if (ts.isVariableDeclaration(parent)) return writesThrough(program, parent, fields, seen);
  if (ts.isArrayLiteralExpression(parent)) return writesAt(program, parent, [ANY, ...fields], seen);
  if (hasOperator(parent, /^(\|\||\?\?)$/)) return writesAt(program, parent, fields, seen);
  if (call === undefined) return [];
  const given: readonly ts.Node[] = call.arguments ?? [];
  if (call.expression.getText() === 'Object.assign') {
    return given[0] === node ? given.slice(1).map((one) => ({ node: one, fields })) : [];
  }
  const targets = targetsOf(program, call);
  if (targets.length === 0 && CLEANS.test(call.expression.getText()))
    return [{ node, fields, by: call }];
  return targets.flatMap(({ parameters }) => {
    const parameter = parameters[given.indexOf(node)];
    return parameter ? writesThrough(program, parameter, fields, seen) : [];
  });
}

/** What any function of the repository writes to the part `fields` of a request. */
export function requestWrites(program: Program, fields: Fields): Write[] {
  return program.remember('request', fields.join(), () => findRequestWrites(program, fields));
}

function findRequestWrites(program: Program, fields: Fields): Write[] {
  const seen = new Set<ts.Node>();
  const requests = program.remember('requests', program, () =>
    program
      .mentioning(/\b(req|request|ctx)\b/)
      .flatMap((source) => ['req', 'request', 'ctx', 'res'].flatMap((name) => source.named(name)))
      .map(({ parent }) => parent)
      .filter(ts.isParameter),
  );
  const direct = requests.flatMap((request) => writesThrough(program, request, fields, seen));
  if (!/^(query|params|body)$/.test(fields[0] ?? '')) return direct;
  const name = fields.at(-1) ?? '';
  const chains = program
    .mentioning('express-validator')
    .flatMap((source) => source.all(isCall))
    .filter(
      (call) =>
        /^(escape|customSanitizer)$/.test(calledName(call)) &&
        (call.getText().includes(name) || /\*|^\w+\([^'"`]/.test(call.getText())),
    );
  const packaged = program
    .mentioning(CLEANING_PACKAGE)
    .flatMap((source) =>
      source
        .all(isCall)
        .filter((call) => calledName(call) === 'use' && CLEANS.test(call.getText())),
    );
  return [...direct, ...[...chains, ...packaged].map((by) => ({ node: by, fields, by }))];
}
