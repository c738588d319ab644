export function joined(parts: readonly (string | undefined)[]): string {
  return `/${parts.join('/').replace(/^\^|\$$/g, '')}`
    .replace(/\/+/g, '/')
    .replace(/(?<=.)\/$/, '');
}

const ROUTED_FILE =
  /^(?:.*?\/)??(?:app\/routes|app|pages|routes|server\/routes|server(?=\/api)|functions)\//;

/** File-based routers name a route by its folders, as in `app/users/[id]/route.ts`. */
export function pathOfFile(file: string): string | undefined {
  if (!ROUTED_FILE.test(file)) return undefined;
  const route = file
    .replace(ROUTED_FILE, '/')
    .replace(/(\.(get|post|put|patch|delete|server))?\.\w+$/, '')
    .replace(/\/(route|index|page|\+server|\+page|\+layout)$/, '')
    .replace(/\/\([^/]*\)/g, '')
    .replace(/\[+\.*(\w+)\]+|\$(\w+)/g, ':$1$2');
  // Remix writes the segments of a route with dots between them.
  return joined([/(^|\/)app\/routes\//.test(file) ? route.replaceAll('.', '/') : route]);
}
