import { memoized, remember } from '@bug-hunter/contracts/internal';
import type { CodeSymbol, FileNamespace, SourceFacts } from './language.js';

/** A name that more files define, such as a Ruby module that each reopens, points at none of them. */
const MAX_DEFINITIONS = 4;

export interface Links {
  dependencies: string[];
  /** The specifiers that name nothing in the repository. */
  unresolved: string[];
}

type Members = Map<string, Set<string>>;

/** Links a file to those that define the names which it mentions, in the namespaces that it sees. */
export class NamespaceLinks {
  private readonly namespaces = new Map<string, Members>();
  /** By language, the imports that hold for all its files. */
  private readonly sharedIn = memoized<string, Set<string>>(() => new Set());

  constructor(private readonly facts: ReadonlyMap<string, SourceFacts>) {
    for (const [path, { namespace, symbols }] of facts) {
      if (!namespace) continue;
      const { language, name, kind } = namespace;
      const members = remember(this.namespaces, keyOf(language, name), (): Members => new Map());
      for (const symbol of symbols) {
        if (isVisible(symbol, kind)) remember(members, symbol.name, () => new Set()).add(path);
      }
      for (const specifier of namespace.sharedImports) this.sharedIn(language).add(specifier);
    }
  }

  /** `targets` are the imports that named a file by its path. */
  linksOf(path: string, imports: readonly string[], targets: ReadonlyMap<string, string>): Links {
    const own = this.facts.get(path)?.namespace;
    const pending = imports.filter((specifier) => !targets.has(specifier));
    if (!own) return { dependencies: [...targets.values()], unresolved: pending };

    const dependencies = [...this.seenFrom(own)].flatMap((name) => this.mentioned(own, name));
    for (const target of targets.values()) {
      // Such a target only stands for its folder.
      const folder = own.kind === 'folder' ? this.facts.get(target)?.namespace?.name : undefined;
      const used = folder === undefined ? [] : this.mentioned(own, folder);
      dependencies.push(...(used.length > 0 ? used : [target]));
    }
    const isDeclared = own.kind === 'declared' || own.kind === 'nested';
    const unresolved = pending.filter((specifier) => {
      const found = isDeclared ? this.imported(own, specifier) : undefined;
      if (found) dependencies.push(...found);
      return !found;
    });
    return { dependencies, unresolved };
  }

  private seenFrom({ language, name, kind }: FileNamespace): Set<string> {
    const parts = kind === 'nested' ? name.split('.') : [];
    const outer = parts.map((_, count) => parts.slice(0, count).join('.'));
    return new Set([name, ...outer, ...this.sharedIn(language)]);
  }

  /** An import names a namespace, one of its members, or something inside such a member. */
  private imported(own: FileNamespace, specifier: string): string[] | undefined {
    const parts = specifier.split(/[.\\]/).filter((part) => part !== '' && part !== '*');
    const whole = parts.join('.');
    const members = (name: string): Members | undefined =>
      this.namespaces.get(keyOf(own.language, name));
    const used = whole && members(whole) ? this.mentioned(own, whole) : undefined;
    for (let at = parts.length - 1; at >= 0; at--) {
      const files = members(parts.slice(0, at).join('.'))?.get(parts[at] ?? '');
      if (files) return [...(used ?? []), ...files];
    }
    return used;
  }

  private mentioned({ language, mentions }: FileNamespace, name: string): string[] {
    const members = this.namespaces.get(keyOf(language, name));
    if (!members) return [];
    return mentions.flatMap((mention) => {
      const files = members.get(mention);
      return files && files.size <= MAX_DEFINITIONS ? [...files] : [];
    });
  }
}

function isVisible(symbol: CodeSymbol, kind: FileNamespace['kind']): boolean {
  const isTopLevel = symbol.qualifiedName === symbol.name;
  if (kind !== 'global') return isTopLevel;
  return symbol.exported && (isTopLevel || symbol.kind === 'class' || symbol.kind === 'namespace');
}

function keyOf(language: string, namespace: string): string {
  return `${language} ${namespace.replaceAll('\\', '.')}`;
}
