import type { Job } from './probe.js';

const CONDITIONS = /\?\([^)]*\)/g;

/** `[a|b].{c,d}` is four routes. */
export function alternatives(route: string): string[] {
  const choice = /^\[([^\]]*\|[^\]]*)\]|\{([^{}]+)\}/.exec(route);
  if (!choice) return [route];
  const [whole, modules, names = ''] = choice;
  const options = modules?.split('|').map((name) => `[${name}]`) ?? names.split(/\s*,\s*/);
  return options.flatMap((option) => alternatives(route.replace(whole, () => option)));
}

/** What a child process needs to find the function at one route. */
export function targetOf(route: string): Pick<Job, 'module' | 'path' | 'name'> {
  const [, module, rest = ''] = /^(?:\[([^\]]+)\])?(.*)/.exec(route.replace(CONDITIONS, '')) ?? [];
  const members = rest.split('.').filter(Boolean);
  const isPlain = members.every((member) => /^[\w$]+$/.test(member));
  return { module, path: isPlain ? members : undefined, name: members.at(-1) ?? '' };
}
