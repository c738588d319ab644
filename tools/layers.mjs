const ground = ['ground'];
const libraries = [
  ...ground,
  'standalone',
  'benchmark',
  'index',
  'analyzer',
  'hunting',
  'delivery',
];

/** For each layer, the layers that it may import. @type {Record<string, string[]>} */
const mayImport = {
  ground,
  standalone: ground,
  benchmark: [],
  index: ground,
  analyzer: [...ground, 'index'],
  hunting: ground,
  delivery: ground,
  composition: [...libraries, 'composition'],
  app: [...libraries, 'composition', 'app'],
  workspace: [...libraries, 'composition', 'app'],
};

export const depConstraints = Object.entries(mayImport).map(([layer, allowed]) => ({
  sourceTag: `layer:${layer}`,
  onlyDependOnLibsWithTags: allowed.map((name) => `layer:${name}`),
}));
