import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from '../resolve/resolution.js';
import { SchemaReader } from './schemas.js';

/** A call that checks a value against a schema. */
export interface Parse {
  site: number;
  schema: number;
  input: number;
  /** The fields of the result that may hold the value; none when it is the result itself. */
  holders: readonly string[];
  /** It throws for a bad value, and does not only say so in its result. */
  throws: boolean;
}

const PARSE = /^(safeParse|parse|validate)(Async|Sync)?$/;

/** Every such call, by its node and by the place that it checks. */
export class Parses {
  readonly at: Map<number, Parse> = new Map();
  readonly ofPlace: MultiMap<number, Parse> = new MultiMap();
  readonly isEmpty: boolean = true;

  constructor({ program, places, constants }: Resolution, schemas: SchemaReader) {
    for (const site of program.nodes(Op.Call)) {
      const verb = PARSE.exec(program.spelling(site))?.[1];
      if (verb === undefined) continue;
      const receiver = program.operand(site, 1);
      // `schema.parse(value)`, or `parse(schema, value)` with the library as the receiver.
      const isMethod =
        receiver !== NONE && program.op(constants.definition(receiver)) !== Op.Import;
      const [schema = NONE, input = NONE] = program.operands(site, isMethod ? 1 : 2);
      if (input === NONE || !schemas.isSchema(schema)) continue;
      if (!isMethod && !schemas.isSchema(program.operand(site, 0))) continue;
      const library = schemas.libraryOf(schema);
      const isJoi = verb === 'validate' && library?.endsWith('joi') === true;
      const isWrapped = isJoi && program.spelling(site) === 'validate';
      const holders = verb === 'safeParse' ? ['data', 'output'] : isWrapped ? ['value'] : [];
      const throws = verb === 'validate' ? library === 'yup' : verb === 'parse';
      const parse = {
        site,
        schema,
        input,
        holders,
        throws: throws || program.spelling(site) === 'validateAsync',
      };
      if (verb !== 'validate' || library === 'yup' || (isJoi && !isWrapped))
        this.at.set(site, parse);
      this.ofPlace.add(places.of(input), parse);
      this.isEmpty = false;
    }
  }
}

/** The schemas of one program, shared by all searches. */
export class Schemas {
  readonly reader: SchemaReader;
  readonly parses: Parses;

  constructor(r: Resolution) {
    this.reader = new SchemaReader(r);
    this.parses = new Parses(r, this.reader);
  }
}
