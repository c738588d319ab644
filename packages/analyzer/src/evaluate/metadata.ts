import { keyOf } from './built-ins.js';
import { NULL, isThing, lineOf, type Value } from './values.js';

/** `reflect-metadata` keeps values by a key, a target and perhaps a method's name. */
function metadataKey(key: Value, name: Value = NULL): string {
  return `\0${keyOf(key) ?? ''} ${keyOf(name) ?? ''}`;
}

export function metadataOf(target: Value | undefined, key: Value, name?: Value): Value | undefined {
  const field = metadataKey(key, name);
  return isThing(target)
    ? lineOf(target).flatMap((holder) => holder.fields?.get(field) ?? [])[0]
    : undefined;
}

export function setMetadata(
  target: Value | undefined,
  key: Value,
  value: Value,
  name?: Value,
): Value {
  if (isThing(target)) target.set(metadataKey(key, name), value);
  return NULL;
}
