import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';

/** A field of a struct, as its tag describes it. */
export interface StructField {
  name: string;
  /** Its name in a request. Nothing if no request can set it. */
  sentAs: string | undefined;
  /** A database layer writes it. */
  isStored: boolean;
  /** It is no struct of the repository's, and no list of them. */
  isScalar: boolean;
}

const SENT_AS = /\b(?:json|form|query|uri|param|schema):"([^",]{0,100})/;
const UNSTORED = /\b(?:gorm|xorm|db|bun|bson|orm|sql|pg):"(?:-|->|<-:false)(?:[";: ]|$)/;
/** A validator lets through only the values that its tag lists. */
const HELD = /\b(?:oneof=|eq=|isdefault)/;
const MAX_FIELDS = 200;

/** The fields of a type, with those of the types that it embeds. */
export function fieldsOf(r: Resolution, type: number): StructField[] {
  const { program, heap, types } = r;
  if (type === NONE) return [];
  const defines = heap.ancestry(type).flatMap((one) => [...(types.members().get(one) ?? [])]);
  return defines.slice(0, MAX_FIELDS).flatMap(([, define]): StructField[] => {
    const value = program.operand(define, 1);
    if (program.op(value) === Op.Function || program.flag(define) === Flag.Embedded) return [];
    const name = program.text(define);
    const tag = program.annotationsOf(value).find((at) => program.op(at) === Op.String) ?? NONE;
    const spelled = SENT_AS.exec(program.text(tag))?.[1] || name;
    const isHeld = HELD.test(program.text(tag)) && !/admin/i.test(program.text(tag));
    const held = program.op(value) === Op.Array ? program.operand(value, 0) : value;
    const isStruct = (one: number): boolean => program.hasFlag(program.owner(one), Flag.Structure);
    return [
      {
        name,
        sentAs: spelled === '-' || /^[a-z_]/.test(name) || isHeld ? undefined : spelled,
        isStored: !UNSTORED.test(program.text(tag)),
        isScalar: held === NONE || !types.typesOf(held).some(isStruct),
      },
    ];
  });
}
