import { posix } from 'node:path';
import { isTemplate } from './raw-outputs.js';

/** The template that `name` most likely means: the nearest to `from`, then the least nested. */
export function findTemplate(
  templates: readonly string[],
  name: string,
  from: string,
): string | undefined {
  const ending = `/${posix.normalize(name).replace(/^(?:\.\.\/|\/)+/, '')}`;
  const beside = posix.join(posix.dirname(from), name);
  const folders = from.split('/');
  const ranked = templates.flatMap((path) => {
    const forms = [path, path.replace(/\.\w+$/, '')];
    if (isTemplate(from) && forms.includes(beside)) return [{ path, rank: Infinity }];
    if (!forms.some((form) => `/${form}`.endsWith(ending))) return [];
    const parts = path.split('/');
    const shared = parts.findIndex((part, at) => part !== folders[at]);
    const isView = /(?:^|\/)(?:views|templates)\//.test(path);
    return [{ path, rank: shared * 1000 + (isView ? 100 : 0) - parts.length }];
  });
  return ranked.sort((a, b) => b.rank - a.rank)[0]?.path;
}
