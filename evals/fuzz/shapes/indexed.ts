import { BROKEN, CHAIN, NEST, shapesOf, type Shape } from './shape.js';

/** By extension: an import, and a function around `BODY`. */
const LANGUAGES: Record<string, [imports: string, fn: string]> = {
  java: ['import a.M#i;', 'class C#i { void f() { BODY; } }'],
  rs: ['use a::{m#i, n::*};', 'fn f#i() { BODY; }'],
  rb: ['require "m#i"', 'def f#i\n BODY\nend'],
  php: ['use A\\M#i;', 'function f#i() { BODY; }'],
  cs: ['using A.M#i;', 'class C#i { void F() { BODY; } }'],
  cpp: ['#include "m#i.h"', 'void f#i() { BODY; }'],
};

/** The languages that have a query file and no lowering. */
export const INDEXED: Shape[] = Object.entries(LANGUAGES).flatMap(([kind, [imports, fn]]) => {
  const around = (body: string): string => fn.replace('#i', '').replace('BODY', body);
  const opening = kind === 'php' ? '<?php\n' : '';
  return shapesOf(kind, (text) => ({ [`a.${kind}`]: opening + text }), {
    declarations: `«${imports}\n»«${fn.replace('BODY', 'g(1)')}\n»`,
    arguments: around('g(«h(1), »1)'),
    calls: [around('g()«.h()»'), CHAIN / 2],
    nested: [around('«g(»1«)»'), NEST],
    unclosed: ['«a<f({»', BROKEN],
    comments: `«${kind === 'rb' ? '#' : '//'} bug-hunter-ignore xss: fine\n»${around('g()')}`,
  });
});
