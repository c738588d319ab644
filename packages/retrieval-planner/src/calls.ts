/** A function's way to a target is not sought among more than these. */
const MOST_VISITED = 300;

export interface CallPlanOptions {
  /** The ids of the functions that one calls. */
  callsOf(id: string): readonly string[];
  /** What it costs to show one. One that the reviewer has already costs nothing. */
  tokensOf(id: string): number;
  /** They enter whatever they cost. */
  starts: readonly string[];
  /** Those that hold direct evidence, such as a query or a check. The weightiest comes first. */
  targets?: readonly string[];
  /** How many calls away a function enters that leads to no target. Default: 1. */
  hops?: number;
  /** One that only hands a call on is no hop. */
  isThin?(id: string): boolean;
  /** For all but the starts. */
  maxTokens: number;
}

export interface PlannedFunction {
  id: string;
  reason: 'start' | 'leads to a target' | 'callee';
}

/** Chooses functions from a call graph: the starts, the shortest way to each target, and then the nearest. */
export function planCalls(options: CallPlanOptions): PlannedFunction[] {
  const { starts, targets = [], hops = 1 } = options;
  const ways = new Map(starts.map((id) => [id, [id]]));
  for (const [id, way] of ways) {
    if (ways.size >= MOST_VISITED) break;
    for (const callee of options.callsOf(id)) {
      if (!ways.has(callee)) ways.set(callee, [...way, callee]);
    }
  }
  const chosen = new Map<string, PlannedFunction['reason']>(starts.map((id) => [id, 'start']));
  let left = options.maxTokens;
  const admit = (way: readonly string[], reason: PlannedFunction['reason']): void => {
    const fresh = way.filter((id) => !chosen.has(id));
    const cost = fresh.reduce((sum, id) => sum + options.tokensOf(id), 0);
    if (cost > left) return;
    left -= cost;
    for (const id of fresh) chosen.set(id, reason);
  };
  for (const id of targets) admit(ways.get(id) ?? [], 'leads to a target');
  for (const way of ways.values()) {
    const passed = way.slice(0, -1).filter((id) => !options.isThin?.(id));
    if (passed.length <= hops) admit(way, 'callee');
  }
  return [...chosen].map(([id, reason]) => ({ id, reason }));
}
