import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Applied } from '../checks/knowledge.js';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from '../resolve/resolution.js';
import { formValidation, schemaLoad } from './forms.js';
import { SchemaReader } from './schemas.js';
import { superValidation } from './superforms.js';

/** A call that checks a value against a schema. */
export interface Parse extends Applied {
  site: number;
  /** `NONE` where nothing holds the value to it. */
  schema: number;
  input: number;
  /** The fields that lead to what is checked, where the input is a request or a URL. */
  part: readonly string[];
  /** The fields of the result that may hold the value; none when it is the result itself. */
  holders: readonly string[];
}

const PARSE = /^(safeParse|parse|validate)(Async|Sync)?$/;

/** Every such call, by its node and by the place that it checks. */
export class Parses {
  readonly all: Map<number, Parse> = new Map();
  /** Those whose result holds the value. */
  readonly at: Map<number, Parse> = new Map();
  readonly ofPlace: MultiMap<number, Parse> = new MultiMap();
  /** The parameters in which helpers are given the schema to parse with. */
  readonly schemaParameters: Set<number> = new Set();
  readonly isEmpty: boolean = true;

  /** It is shared by all searches. */
  readonly reader: SchemaReader;

  constructor(r: Resolution) {
    const schemas = (this.reader = new SchemaReader(r));
    const { program, places, constants } = r;
    for (const site of program.nodes(Op.Call)) {
      const form = superValidation(r, schemas, site) ?? schemaLoad(r, site);
      if (form) this.at.set(site, form);
      const validation = formValidation(r, site);
      if (validation) this.all.set(site, validation);
      const verb = PARSE.exec(program.spelling(site))?.[1];
      if (verb === undefined) continue;
      const receiver = program.operand(site, 1);
      // `schema.parse(value)`, or `parse(schema, value)` with the library as the receiver.
      const isMethod =
        receiver !== NONE && program.op(constants.definition(receiver)) !== Op.Import;
      const [schema = NONE, input = NONE, options = NONE] = program.operands(
        site,
        isMethod ? 1 : 2,
      );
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
        part: [],
        holders,
        throws: throws || program.spelling(site) === 'validateAsync',
        isOpen: ['allowUnknown', 'stripUnknown'].some((name) => {
          const value = schemas.option(options, name);
          return value !== NONE && constants.text(value) !== 'false';
        }),
      };
      this.all.set(site, parse);
      if (verb !== 'validate' || library === 'yup' || isJoi) this.at.set(site, parse);
      this.ofPlace.add(places.of(input), parse);
      this.isEmpty = false;
      let root = program.origin(schema);
      while (program.op(root) === Op.Call && program.origin(program.operand(root, 1)) < root)
        root = program.origin(program.operand(root, 1));
      if (program.op(root) === Op.Parameter) this.schemaParameters.add(root);
    }
  }
}
