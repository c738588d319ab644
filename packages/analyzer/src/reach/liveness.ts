import type { OtherFiles } from '../map/framework.js';
import type { Resolution } from '../resolve/resolution.js';
import { Bit, type Origin, type Policy } from '../taint/policy.js';
import { listsOwnFolder } from './own-folders.js';
import { findTestSupport } from './test-support.js';
import { Unmounted } from './unmounted.js';

const OF_REQUESTS = /^(?:query|params|body|header|cookie|url|upload|file)$/;

/** Says which code does not run for an attacker. Ask once the entry points are known. */
export class Liveness {
  /** Where the map was cut short, any handler may be mounted. */
  isMapWhole: boolean = false;

  private readonly unmounted: Unmounted;
  private testSupport: ReadonlySet<number> | undefined;

  constructor(
    private readonly r: Resolution,
    private readonly files: OtherFiles,
  ) {
    this.unmounted = new Unmounted(r, files);
  }

  /** The same policy, whose searches go on past such a source, so that it hides no live one. */
  narrow(policy: Policy): Policy {
    const fromRemote = (state: number, origin: Origin): number => {
      if (this.r.program.isDead(origin.node)) return 0;
      const left = policy.fromRemote?.(state, origin) ?? state;
      // The rules for settings take only certain flows, and would lose the hypothesis.
      const isInDoubt = policy.kind !== 'setting' && this.questionsOn(origin).length > 0;
      return isInDoubt ? left & ~Bit.Unvetted : left;
    };
    return { ...policy, fromRemote };
  }

  /** Whether the node is in a factory of test data, or in another helper of tests. */
  servesTests(node: number): boolean {
    const { program, threats, exported } = this.r;
    this.testSupport ??= findTestSupport(this.r);
    if (node < 0 || !this.testSupport.has(program.moduleOf(node).base)) return false;
    // A published tool for testing is a product.
    return exported.size === 0 || !threats.isPublished(node);
  }

  questionsOn({ node, row: { channel } }: Origin): string[] {
    if (channel === 'file-name' && listsOwnFolder(this.r, this.files, node))
      return ['Can anyone but a developer add a file to this folder?'];
    if (OF_REQUESTS.test(channel) && this.isMapWhole && this.unmounted.has(node))
      return ['Does anything mount this handler? No route leads to it, and no code refers to it.'];
    return [];
  }
}
