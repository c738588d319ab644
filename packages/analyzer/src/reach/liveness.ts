import { Op } from '@bug-hunter/code-index/internal';
import type { Basis } from '@bug-hunter/contracts/internal';
import type { OtherFiles } from '../program/other-files.js';
import type { LinkedModule } from '../program/program.js';
import { topLevelOf } from '../program/structure.js';
import { isWithin } from '../resolve/conventions.js';
import type { Resolution } from '../resolve/resolution.js';
import type { RuleDescription } from '../rule-description.js';
import type { Origin, Policy } from '../taint/policy.js';
import { SAFE, type State } from '../taint/state.js';
import { Copies } from './copies.js';
import { listsOwnFolder } from './own-folders.js';
import { References } from './references.js';
import { findSideCode, type Side } from './side-code.js';
import { findTestSupport } from './test-support.js';
import { Unmounted } from './unmounted.js';

const OF_REQUESTS = /^(?:query|params|body|header|cookie|url|upload|file)$/;
/** A script that a page loads hears these, whoever wrote it. */
const OF_PAGES = /^(?:location|window-message)$/;
const MEANT_TO_RUN = /(?:^|_)(?:command|cmd|code|script|sql)$|^sql_/;
const OF_FILES = /^(?:content|download)$/;
const MIGRATION = /(?:^|\/)(?:migrations|upgrades)\//;
const FAKE = /(?:^|\/)(?:tests?|testing|__mocks__)\/(?:.*\/)?(?:fake|mock|stub)[^/]*$/i;

const IN_COPY =
  "Does the application use this part of someone else's code, in a way that does harm?";
const UNCALLED = 'Does anything call this function? No code refers to it.';
const LOOSE =
  'Does the application run this file, with data that shows the fault? It imports none of its code, and none imports it.';
const BESIDE: Readonly<Record<Side, string>> = {
  sample: 'Is this sample ever deployed? The product does not load it.',
  script: "Does this script ever see an attacker's input? The product does not load it.",
  leftover: 'Does anything still run this file? The product does not load it.',
};

/** Says which code does not run for an attacker. Ask once the entry points are known. */
export class Liveness {
  /** Where the map was cut short, any handler may be mounted. */
  isMapWhole: boolean = false;

  private readonly references: References;
  private readonly unmounted: Unmounted;
  private copies: Copies | undefined;
  private sides: ReadonlyMap<LinkedModule, Side> | undefined;
  private looseNames: ReadonlySet<number> | undefined;
  private testSupport: ReadonlySet<number> | undefined;

  constructor(
    private readonly r: Resolution,
    private readonly files: OtherFiles,
  ) {
    this.references = new References(r);
    this.unmounted = new Unmounted(r, files);
  }

  /** The same policy, whose searches go on past such a source, so that it hides no live one. */
  narrow(policy: Policy): Policy {
    const fromRemote = (state: State, origin: Origin): State => {
      if (this.r.program.isDead(origin.node)) return SAFE;
      const left = policy.fromRemote?.(state, origin) ?? state;
      // The rules for settings take only certain flows, and would lose the hypothesis.
      const isInDoubt = policy.kind !== 'setting' && this.questionsOn(origin).length > 0;
      return isInDoubt ? left.inDoubt() : left;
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

  sideOf(node: number): Side | undefined {
    return (this.sides ??= findSideCode(this.r)).get(this.r.program.moduleOf(node));
  }

  /** What is in doubt about a fault at the node. Input that is traced to it shows that it runs. */
  questionsAt(node: number, rule: RuleDescription, basis: Basis): string[] {
    if (node < 0) return [];
    const side = this.sideOf(node);
    if (side === 'leftover' && !rule.needsNoRun) return [BESIDE[side]];
    if (this.r.language.isTyped && !rule.needsNoRun && this.isMapWhole && this.unmounted.has(node))
      return [UNCALLED];
    if (basis !== 'shown' && basis !== 'structural') return [];
    if (this.isInCopy(node)) return [IN_COPY];
    if (!rule.harmsDevelopers && this.isLoose(node)) return [LOOSE];
    if (rule.category === 'security') return side && !rule.harmsDevelopers ? [BESIDE[side]] : [];
    if (FAKE.test(this.r.program.moduleOf(node).path))
      return ['Does anything but a test run this?'];
    return this.isUncalled(node) ? [UNCALLED] : [];
  }

  questionsOn({ node, row: { channel } }: Origin): string[] {
    const side = this.sideOf(node);
    if (side === 'leftover' || (side === 'sample' && this.showsProduct(node)))
      return [BESIDE[side]];
    if (channel === 'stored' && MIGRATION.test(this.r.program.moduleOf(node).path))
      return ['Can this be saved before the migration has run?'];
    if (!OF_PAGES.test(channel) && this.isInCopy(node)) return [IN_COPY];
    if (side && OF_FILES.test(channel)) return [BESIDE[side]];
    if (channel === 'agent' && MEANT_TO_RUN.test(this.r.program.text(node)))
      return ['Is the tool meant to run whatever the model gives it?'];
    if (channel === 'file-name' && listsOwnFolder(this.r, this.files, node))
      return ['Can anyone but a developer add a file to this folder?'];
    if (OF_REQUESTS.test(channel) && this.isMapWhole && this.unmounted.has(node))
      return ['Does anything mount this handler? No route leads to it, and no code refers to it.'];
    return [];
  }

  /** A server among the docs that does not use the product is there for its own sake. */
  private showsProduct(node: number): boolean {
    const { program, imports } = this.r;
    return imports.of.get(program.moduleOf(node)).some(({ base }) => !this.sideOf(base));
  }

  /** Beside a server, such a script is mostly the set-up of a tool, or an asset that was copied in. */
  private isLoose(node: number): boolean {
    const { program, imports, packages, entrances, threats } = this.r;
    const module = program.moduleOf(node);
    if (module.language === 'python' || imports.by.has(module) || imports.of.has(module))
      return false;
    // The demo of a library, whose sources a build joins, is not deployed and signs nobody in.
    const isDeployed = packages.isInDeployment(node);
    const isApplication = entrances.all.some(
      ({ site, access }) =>
        (isDeployed || access === 'user' || access === 'role') &&
        isWithin(module.path, packages.folderOf(Math.max(site, 0))),
    );
    const isBesideServer = isApplication && !entrances.modules.has(module);
    // Meteor loads every file by itself.
    const isLoaded = (): boolean =>
      this.files.paths.some((path) => path.endsWith('.meteor/release'));
    return isBesideServer && !threats.isPublished(node) && !isLoaded();
  }

  private isInCopy(node: number): boolean {
    return (this.copies ??= new Copies(this.r, this.files)).has(node);
  }

  /**
   * Whether the node is in a helper of an application that nothing refers to. A module that is never
   * imported is loaded in some other way, by which its functions may be called too.
   */
  private isUncalled(node: number): boolean {
    const { program, packages, imports, threats } = this.r;
    const module = program.moduleOf(node);
    const fn = topLevelOf(program, node);
    if (program.op(fn) !== Op.Function || fn === node || program.text(fn) === '') return false;
    const isHelper =
      packages.isInDeployment(node) && imports.by.has(module) && !threats.isPublished(node);
    if (!isHelper || !this.references.isUnused(fn)) return false;
    this.looseNames ??= new Set(program.nodes(Op.Global, Op.String).map((at) => program.name(at)));
    return !this.looseNames.has(program.name(fn));
  }
}
