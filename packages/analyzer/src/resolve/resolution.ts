import type { Language } from '../language.js';
import type { ApiGraph } from '../models/api-graph.js';
import { Bodies } from '../program/bodies.js';
import { Imports } from '../program/imports.js';
import { Places } from '../program/places.js';
import type { Program } from '../program/program.js';
import { Uses } from '../program/uses.js';
import type { RegexDialect } from '../regex/dialect.js';
import { Patterns } from '../regex/patterns.js';
import { CallGraph } from './call-graph.js';
import { Callers } from './callers.js';
import { Constants } from './constants.js';
import { Edges } from './edges.js';
import { Entrances } from './entrances.js';
import { Heap } from './heap.js';
import { Kin } from './kin.js';
import { LibraryUses } from './library-uses.js';
import { LocalTools } from './local-tools.js';
import { Makers } from './makers.js';
import { OwnRows } from './own-rows.js';
import type { Packages } from './packages.js';
import { PointsTo } from './points-to.js';
import { Subscriptions } from './subscriptions.js';
import { Threats } from './threats.js';
import { Interfaces } from './types/interfaces.js';
import { StaticTypes } from './types/static-types.js';
import { StructUses } from './types/struct-uses.js';
import type { Versions } from './versions.js';

/** What is known about identities, calls and libraries before any input is followed. */
export class Resolution {
  readonly dialect: RegexDialect;
  readonly patterns: Patterns = new Patterns();
  readonly places: Places;
  readonly pointsTo: PointsTo;
  readonly heap: Heap;
  readonly edges: Edges;
  readonly calls: CallGraph;
  readonly constants: Constants;
  readonly library: LibraryUses;
  readonly threats: Threats = new Threats(this);
  readonly localTools: LocalTools = new LocalTools(this);
  readonly callers: Callers = new Callers(this);
  readonly types: StaticTypes = new StaticTypes(this);
  readonly structs: StructUses = new StructUses(this);
  readonly kin: Kin = new Kin(this);
  readonly makers: Makers = new Makers(this);
  readonly subscriptions: Subscriptions = new Subscriptions(this);
  readonly ownRows: OwnRows = new OwnRows(this);
  readonly entrances: Entrances;
  /** Moves identities on, after more has become known of them. */
  settle: () => void = () => undefined;
  /** The calls whose flows a model gives in full. */
  readonly described: Set<number> = new Set();
  /** Those of them whose library is known, not only their method's name. */
  readonly describedExactly: Set<number> = new Set();
  /** The functions that users of a published package can call, with their public names. */
  readonly exported: Map<number, string> = new Map();

  private knownBodies: Bodies | undefined;
  private knownImports: Imports | undefined;
  private knownInterfaces: Interfaces | undefined;
  private knownUses: Uses | undefined;

  constructor(
    readonly program: Program,
    readonly api: ApiGraph,
    readonly language: Language,
    readonly versions: Versions,
    readonly packages: Packages,
  ) {
    this.dialect = language.regexes;
    this.places = new Places(program);
    this.pointsTo = new PointsTo(program);
    this.heap = new Heap(program, this.pointsTo, api);
    this.edges = new Edges(this.places, this.pointsTo, this.heap);
    this.calls = new CallGraph(program, this.pointsTo, this.heap, this.edges);
    this.constants = new Constants(program, this.edges, this.dialect);
    this.library = new LibraryUses(this);
    this.entrances = new Entrances(program, this.calls);
  }

  get bodies(): Bodies {
    return (this.knownBodies ??= new Bodies(this.program));
  }

  get interfaces(): Interfaces {
    return (this.knownInterfaces ??= new Interfaces(this));
  }

  get imports(): Imports {
    return (this.knownImports ??= new Imports(this.program));
  }

  get uses(): Uses {
    return (this.knownUses ??= new Uses(this.program));
  }

  /** Whether the models say that a value is a `#type`. */
  isA(node: number, type: string): boolean {
    return this.pointsTo.tokens(node).includes(this.api.type(type).token);
  }

  /** The same, or it is a class, or an instance of one, that inherits from a `#type`. */
  descendsFrom(node: number, type: string): boolean {
    const { api, pointsTo, heap } = this;
    return pointsTo
      .tokens(node)
      .flatMap((token) => (token < 0 ? [token] : heap.libraryParents(token)))
      .some((token) => api.node(token).aliases.includes(api.type(type)));
  }

  /** Whether a model that matched by a method's name is outranked at this call. */
  isOutranked(site: number): boolean {
    return this.calls.targets.has(site) || this.describedExactly.has(site);
  }
}
