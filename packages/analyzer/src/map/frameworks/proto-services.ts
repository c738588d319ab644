import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Call, Thing } from '../../evaluate/values.js';
import { MultiMap } from '../../program/multi-map.js';
import type { Application } from '../framework.js';
import { fill, operationsOf, plainName, servicesOf, typeNameOf } from '../services.js';
import type { Operation } from '../services.js';

/** A method of a service that Protocol Buffers declare. */
export interface Procedure extends Operation {
  /** As in `/shop.v1.Orders/Get`. */
  path: string;
  service: Thing;
  isStream: boolean;
  /** Where a gateway serves it over HTTP. */
  bindings: readonly Binding[];
}

interface Binding {
  method: string;
  path: string;
}

interface Declared {
  /** With its package. */
  name: string;
  methods: Map<string, { name: string; bindings: Binding[] }>;
}

const STATEMENT =
  /\/\/.*|\b(package|service|rpc)[ \t]+([\w.]+)[ \t\r\n]*[;{(]|\b(get|put|post|patch|delete) ?[:=] ?"(\/[^"\n]*)"/g;
const STREAM = /Stream(?:ingServer)?$|_[A-Za-z\d]+Server$/;
const MAX_PARAMETERS = 3;
const RECEIVES = /^(?:Recv|Receive|Msg)$/;

/** `{book.name=shelves/*}` is one placeholder, which may hold slashes. */
function plainTemplate(url: string): string {
  return url.replace(
    /\{([\w.]+)(=[^{}]*)?\}/g,
    (_, name: string, rest: string = '=*') =>
      `{${name.replaceAll('.', '_')}${rest === '=*' ? '' : '*'}}`,
  );
}

/** Finds the procedures of services: by the generated code, else by a `.proto` file, else by their shape. */
export class ProtoServices {
  /** The methods whose requests are input by now. */
  private readonly taken: Set<number> = new Set();

  constructor(private readonly app: Application) {}

  /** By the plain spelling of their names, the services of the `.proto` files. */
  readonly declared = memoized((): ReadonlyMap<string, Declared> => {
    const { files } = this.app;
    const services = new Map<string, Declared>();
    for (const path of files.paths.filter((one) => one.endsWith('.proto'))) {
      let prefix = '';
      let methods: Declared['methods'] = new Map();
      let bindings: Binding[] = [];
      for (const [, word, name = '', verb, url = ''] of files.read(path).matchAll(STATEMENT)) {
        if (word === 'package') prefix = `${name}.`;
        else if (word === 'rpc') methods.set(plainName(name), { name, bindings: (bindings = []) });
        else if (verb) bindings.push({ method: verb.toUpperCase(), path: plainTemplate(url) });
        else if (word === 'service') {
          // Two versions of a service have one name.
          methods = services.get(plainName(name))?.methods ?? (new Map() as Declared['methods']);
          services.set(plainName(name), { name: prefix + name, methods });
        }
      }
    }
    return services;
  });

  /** By the name of what they embed, as in `UnimplementedOrdersServer`: the types that do. */
  readonly embedding = memoized((): MultiMap<string, number> => {
    const { program, r } = this.app.m;
    const types = new MultiMap<string, number>();
    for (const [type, members] of r.types.members())
      for (const name of members.keys())
        if (program.string(name).startsWith('Unimplemented')) types.add(program.string(name), type);
    return types;
  });

  /** Those of the service that a generated function is given at `position`. */
  given(
    { callee, values, site }: Call,
    position: number,
    name: string,
    suffix: string,
  ): Procedure[] {
    const { program, r } = this.app.m;
    const parameter = callee.is === 'function' ? program.argument(callee.node, position) : NONE;
    const [asked = NONE] = program
      .annotationsOf(parameter)
      .flatMap((type) => r.heap.functionsAt(type))
      .map((type) => program.operand(type, 0));
    const types = (): readonly number[] => {
      const all = r.types.typesOf(program.argument(site, position));
      const shown = all.filter((type) => !r.types.isInterface(type));
      const embedding = this.embedding().get(`Unimplemented${name}${suffix}`);
      return [shown, embedding].find((some) => some.length > 0) ?? all;
    };
    return servicesOf(this.app, values[position], types).flatMap((service) =>
      this.of(service, name, asked),
    );
  }

  /** `asked` is the generated interface, if it is in the repository. Their requests become input. */
  of(service: Thing, name: string, asked: number): Procedure[] {
    const { app } = this;
    const { program, r } = app.m;
    const declared = this.declared().get(plainName(name));
    const whole = this.namesBeside(asked).get(name) ?? declared?.name ?? name;
    const procedures = operationsOf(app, service).flatMap((operation): Procedure[] => {
      const types = operation.parameters.map((at) => typeNameOf(app, at));
      const isStream = STREAM.test(types.at(-1) ?? '');
      const method = declared?.methods.get(plainName(operation.name));
      const isServed = r.types.isInterface(asked)
        ? r.interfaces.requirements(asked).has(program.intern(operation.name))
        : declared
          ? method !== undefined
          : isStream || this.isUnary(operation, types);
      const path = `/${whole}/${method?.name ?? operation.name}`;
      return isServed
        ? [{ ...operation, path, service, isStream, bindings: method?.bindings ?? [] }]
        : [];
    });
    for (const procedure of procedures) this.takeRequests(procedure);
    return procedures;
  }

  /** A message is a library's type here, as its generated code is not in the repository. */
  private isUnary({ value, parameters: [, request = NONE] }: Operation, types: string[]): boolean {
    const { program } = this.app.m;
    const type = program.origin(program.annotationsOf(request)[0] ?? NONE);
    const isShaped = types.length === 2 && types[0] === 'Context';
    return isShaped && program.op(type) === Op.Member && program.returns(value.node, 1).length > 0;
  }

  private readonly namesBeside = (node: number): ReadonlyMap<string, string> =>
    node === NONE ? new Map() : this.namesIn(this.app.m.program.moduleOf(node).base);

  /** The whole names of the services that a generated file spells out, by their last part. */
  private readonly namesIn = memoized((base: number): ReadonlyMap<string, string> => {
    const { program, r } = this.app.m;
    const names = r.bodies
      .within(base)
      .filter((node) => program.op(node) === Op.String)
      .map((node) => /^(?:\/twirp)?\/([\w.]+)\/\w*$/.exec(program.text(node))?.[1] ?? '');
    return new Map(names.map((whole) => [whole.slice(whole.lastIndexOf('.') + 1), whole]));
  });

  private takeRequests({ value, parameters }: Procedure): void {
    const { app } = this;
    const { program, r } = app.m;
    if (this.taken.size === this.taken.add(value.node).size) return;
    for (const parameter of parameters.slice(0, MAX_PARAMETERS)) {
      const [type = NONE, applied = NONE] = program.annotationsOf(parameter);
      const name = program.text(type);
      if (STREAM.test(name)) r.library.enter(parameter, r.api.type('RpcStream'));
      else if (name !== 'Context' && applied === NONE) fill(app, parameter, 'RpcMessage');
      // `Request[T]` and `Stream[T, …]` give messages of the type `T`.
      const [message] = r.heap.functionsAt(program.operand(applied, 1));
      if (applied === NONE || message === undefined) continue;
      for (const node of r.bodies.within(value.node)) {
        const holder = program.operand(node, program.isCall(node) ? 1 : 0);
        const isHeld = program.isCall(node) || name === 'Request';
        if (isHeld && RECEIVES.test(program.spelling(node)) && program.origin(holder) === parameter)
          r.pointsTo.add(node, r.heap.instanceOf(message));
      }
    }
  }
}
