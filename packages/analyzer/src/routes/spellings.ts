/** The names that routers give the parts of a route. The models say which calls make one. */
export const Spelling = {
  /** A wrapper of a handler whose route is the name of its file. */
  fileHandler: /eventHandler$/i,
  /** What comes before the method in the name of a call, as in `add_get`. */
  beforeMethod: /^add_/,
  /** A link of a chain that puts the later routes below a path. */
  setsPrefix: /^(?:basePath|prefix)$/,
  makesRouter: /Router$|^Blueprint$/,
  /** The first argument of these names an event, not a path. */
  hook: /^(?:on|ext|addHook|param)$/,
  prefixOptions: ['prefix', 'url_prefix'],
  pathOptions: ['url', 'path'],
} as const;
