import { isThing, layersOf, type Call, type Thing, type Value } from '../../evaluate/values.js';

/** The calls that made the decorators of a class or a method, those of `applyDecorators` among them. */
export function declarations(holder: Thing): { name: string; call: Call; made: Thing }[] {
  const open = (made: Value): ReturnType<typeof declarations> => {
    const { name = '', call } = (isThing(made) && made.library) || {};
    if (!call || !isThing(made)) return [];
    return name === 'applyDecorators' ? call.values.flatMap(open) : [{ name, call, made }];
  };
  return [...new Set(layersOf(holder).flatMap(({ decorators }) => decorators))].flatMap(open);
}

export function declaredWith(holder: Thing, name: string): Call[] {
  return declarations(holder).flatMap((at) => (at.name === name ? [at.call] : []));
}
