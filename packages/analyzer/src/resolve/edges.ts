import type { Flow } from '../models/api-graph.js';
import { MultiMap } from '../program/multi-map.js';
import type { Places } from '../program/places.js';
import { Step } from '../program/steps.js';
import type { Heap } from './heap.js';
import type { PointsTo } from './points-to.js';

/** A movement of data that is no operand: a write to a field, or a flow through a library call. */
export interface Edge {
  /** The store or the call. */
  site: number;
  from: number;
  fromSteps: readonly number[];
  /** The value that is written into, or that receives the data. */
  to: number;
  /** Empty for a copy of all fields. */
  toSteps: readonly number[];
  flow?: Flow;
  /** Its model matched by a method's name alone. */
  byName?: boolean;
}

const ALL_FIELDS = -1;

/** The writes to one place or token, by the field that they write. */
export class Writes {
  private readonly byStep: MultiMap<number, Edge> = new MultiMap();
  private visible: Map<number, readonly Edge[]> | undefined;

  add(edge: Edge): void {
    this.visible = undefined;
    this.byStep.add(edge.toSteps[0] ?? ALL_FIELDS, edge);
  }

  named(step: number): readonly Edge[] {
    return this.byStep.get(step);
  }

  copies(): readonly Edge[] {
    return this.byStep.get(ALL_FIELDS);
  }

  /** Every write that a read of `step` may see. */
  visibleTo(step: number): readonly Edge[] {
    let edges = (this.visible ??= new Map<number, readonly Edge[]>()).get(step);
    if (!edges) this.visible.set(step, (edges = this.collect(step)));
    return edges;
  }

  private collect(step: number): Edge[] {
    if (step === Step.Element || step === Step.Deep) {
      return [...this.byStep.entries()].flatMap(([written, edges]) =>
        written === Step.Key && step !== Step.Deep ? [] : edges,
      );
    }
    const unknownKeys = step >= 0 ? this.byStep.get(Step.Element) : [];
    return [...this.byStep.get(step), ...unknownKeys, ...this.byStep.get(ALL_FIELDS)];
  }
}

/** Every edge of the program, indexed by where it ends. */
export class Edges {
  /** Edges into the result of a call or the parameter of a callback. */
  readonly into: MultiMap<number, Edge> = new MultiMap();
  /** The writes. */
  readonly all: Edge[] = [];

  private readonly places: Map<number, Writes> = new Map();
  private readonly tokens: Map<number, Writes> = new Map();
  /** For each write, how many tokens of its target are in `tokens`. A value never loses one. */
  private readonly indexed: number[] = [];
  private isStale: boolean = true;

  constructor(
    private readonly placeOf: Places,
    private readonly pointsTo: PointsTo,
    private readonly heap: Heap,
  ) {}

  addWrite(edge: Edge): void {
    writesIn(this.places, this.placeOf.of(edge.to)).add(edge);
    this.all.push(edge);
  }

  atPlace(node: number): Writes | undefined {
    return this.places.get(this.placeOf.of(node));
  }

  /** The writes to any field or element of the place. */
  fieldsOf(node: number): readonly Edge[] {
    return this.atPlace(node)?.visibleTo(Step.Element) ?? [];
  }

  /** Lets `onToken` see the identities that values have gained. */
  refresh(): void {
    this.isStale = true;
  }

  /** The answers stay as they are until `refresh`. */
  onToken(token: number): Writes | undefined {
    if (this.isStale) {
      this.isStale = false;
      this.all.forEach((edge, index) => {
        const written = this.pointsTo.tokens(edge.to);
        for (let at = this.indexed[index] ?? 0; at < written.length; at++) {
          const one = written[at] ?? 0;
          if (this.heap.holdsFields(one)) writesIn(this.tokens, one).add(edge);
        }
        this.indexed[index] = written.length;
      });
    }
    return this.tokens.get(token);
  }
}

function writesIn(index: Map<number, Writes>, key: number): Writes {
  let writes = index.get(key);
  if (!writes) index.set(key, (writes = new Writes()));
  return writes;
}
