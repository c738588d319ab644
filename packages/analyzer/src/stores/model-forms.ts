import { Flag, NONE } from '@bug-hunter/code-index/internal';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Tables } from './tables.js';

const TEXT_FIELD = /^(?:Char|URL|JSON)Field$/;

/** The table that a form saves to, and the columns that it takes unchecked from its data. */
export interface ModelForm {
  table: string;
  takes(this: void, column: string): boolean;
}

/** Reads Django's model forms, the serializers of its REST framework, and the views that save them. */
export class ModelForms {
  constructor(
    private readonly r: Resolution,
    private readonly tables: Tables,
  ) {}

  of(form: number): ModelForm | undefined {
    return this.listedIn(this.member(form, 'Meta'), form);
  }

  /** A form may only check its data, as one to sign in with does. */
  isSaved(made: number): boolean {
    const { program, bodies } = this.r;
    const isForm = (value: number): boolean => program.candidates(value).includes(made);
    const saves = (call: number): boolean =>
      program.spelling(call) === 'save'
        ? isForm(program.operand(call, 1))
        : /save|create|update|valid$/.test(program.spelling(call)) &&
          program.arguments(call).some(isForm);
    return bodies.of(program.owner(made)).some((at) => program.isCall(at) && saves(at));
  }

  /** A generic view that has no method of its own for the request. */
  ofView({ handler, method = '' }: Entrance): ModelForm | undefined {
    const { program, constants } = this.r;
    const isView = handler !== NONE && (program.flag(handler) & Flag.Constructor) !== 0;
    if (!isView || !/^(?:POST|PUT|PATCH)$/.test(method)) return undefined;
    const named = ['serializer_class', 'form_class'].map((name) => this.member(handler, name));
    const form = named.find((at) => at !== NONE);
    return form === undefined
      ? this.listedIn(handler, handler)
      : this.of(constants.definition(form));
  }

  private listedIn(options: number, form: number): ModelForm | undefined {
    const { program, constants } = this.r;
    const table = this.tables.of(this.member(options, 'model'));
    const list = (name: string): string[] => constants.members(this.member(options, name));
    const takesAll =
      constants.text(this.member(options, 'fields')) === '__all__' || list('exclude').length > 0;
    const isLimited = (field: number): boolean =>
      ['read_only', 'editable', 'validators', 'disabled'].some(
        (at) => program.keyword(field, at) !== NONE,
      );
    const takes = (column: string): boolean => {
      const own = program.origin(this.member(form, column));
      const isOpen =
        !program.isCall(own) || (TEXT_FIELD.test(program.spelling(own)) && !isLimited(own));
      return (
        isOpen &&
        !this.tables.declarations(table ?? '', column).some(isLimited) &&
        (takesAll || list('fields').includes(column)) &&
        ![...list('exclude'), ...list('read_only_fields')].includes(column) &&
        ['clean', 'validate'].every((verb) => this.member(form, `${verb}_${column}`) === NONE)
      );
    };
    return table === undefined ? undefined : { table, takes };
  }

  /** A field of a class, or of one that it inherits from. */
  private member(fn: number, name: string): number {
    const { program, constants, heap } = this.r;
    const self = fn === NONE ? NONE : program.operand(program.origin(fn), 0);
    const holders = self === NONE ? [] : heap.ancestry(self);
    return holders.flatMap((at) => constants.fieldValues(at, program.intern(name)))[0] ?? NONE;
  }
}
