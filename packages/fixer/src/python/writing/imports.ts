import type { Edit } from '../../edits.js';
import { rootOf } from '../program/scopes.js';
import type { Node } from '../program/syntax.js';
import { insert } from '../site.js';

const STANDARD =
  /^(abc|argparse|asyncio|base64|collections|contextlib|copy|csv|dataclasses|datetime|enum|functools|glob|hashlib|http|io|itertools|json|logging|math|os|pathlib|pickle|platform|random|re|secrets|shlex|shutil|socket|sqlite3|string|subprocess|sys|tempfile|threading|time|traceback|typing|urllib|uuid|zipfile)(\.|$)/;

function isImport(node: Node): boolean {
  return node.is('import_statement', 'import_from_statement');
}

function moduleOf(statement: Node): string {
  return (statement.field('module_name') ?? statement.field('name'))?.text.split(' ')[0] ?? '';
}

/** The docstring and the imports with which a file starts. */
export function headerOf(root: Node): Node[] {
  const end = root.children.findIndex(
    (one) =>
      !/import/.test(one.type) &&
      !(one.is('expression_statement') && one.children[0]?.is('string')),
  );
  return root.children.slice(0, end < 0 ? undefined : end);
}

/** Where a statement's line starts, or that of the comments right above it. */
export function topOf({ file: { text }, start }: Node): number {
  const lines = text.slice(0, start).split('\n');
  let taken = (lines.pop() ?? '').length;
  // A shebang and an encoding count only in the first two lines.
  while (
    lines.at(-1)?.startsWith('#') &&
    !(lines.length <= 2 && /^#!|coding[:=]/.test(lines.at(-1) ?? ''))
  ) {
    taken += (lines.pop() ?? '').length + 1;
  }
  return start - taken;
}

/** Where the line ends in which a node ends. */
export function lineEnd({ file: { text }, end }: Node): number {
  return end + (/^[^\r\n]*/.exec(text.slice(end))?.[0].length ?? 0);
}

/** Adds `import module`, or `from module import name`, before `user` and where a person would sort it. */
export function importEdit(
  user: Node,
  module: string,
  name: string | undefined,
  alias: string,
): Edit {
  const root = rootOf(user);
  const header = headerOf(root);
  // A file may have to prepare `sys.path` before it can import a library.
  const imports = (STANDARD.test(module) ? header : root.children).filter(
    (one) => isImport(one) && one.end <= user.start,
  );
  const list = imports.find(
    (one) => one.field('module_name')?.text === module && one.field('name'),
  );
  if (name !== undefined && list) {
    const names = list.children.filter(({ role }) => role === 'name');
    const isSorted = names.every(
      (one, index) => index === 0 || (names[index - 1]?.text ?? '') < one.text,
    );
    const next = isSorted ? names.find((one) => one.text > name) : undefined;
    const anchor = next ?? names.at(-1) ?? list;
    const gap = /\n[ \t]*$/.exec(root.file.text.slice(list.start, anchor.start))?.[0];
    const comma = `,${gap && list.text.endsWith(')') ? gap : ' '}`;
    return next
      ? insert(next.start, name + alias + comma)
      : insert(anchor.end, comma + name + alias);
  }
  const line =
    name === undefined ? `import ${module}${alias}` : `from ${module} import ${name}${alias}`;
  const top = (dotted: string): string => dotted.split('.')[0] ?? '';
  const kin = imports.filter((one) =>
    STANDARD.test(module) ? STANDARD.test(moduleOf(one)) : top(moduleOf(one)) === top(module),
  );
  const earlier = kin.findLast(
    (one) => moduleOf(one) < module && (name !== undefined || one.is('import_statement')),
  );
  const next = kin[0] ?? (STANDARD.test(module) ? imports[0] : undefined);
  if (!earlier && next) return insert(next.start, `${line}\n${kin.length > 0 ? '' : '\n'}`);
  const last = earlier ?? header.at(-1);
  if (last) return insert(lineEnd(last), `${isImport(last) ? '' : '\n'}\n${line}`);
  return insert(topOf(root.children[0] ?? root), `${line}\n\n\n`);
}
