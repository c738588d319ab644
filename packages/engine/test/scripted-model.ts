import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ModelRole, Task, TaskPrompt } from '@bug-hunter/contracts/internal';
import type { ReviewerOptions, ScanOptions, ScanResult } from '../src/index.js';
import { Project } from './project.js';

export const LAST = 'package main\n\nfunc last(xs []int) int {\n\treturn xs[len(xs)]\n}\n';
export const GUARD = 'package main\n\nfunc check(xs []int) {\n\t// all is safe\n\tpad(xs)\n}\n';
export const REASONING = 'A private chain of thought.';

export type Script = Partial<Record<ModelRole, (prompt: TaskPrompt, task: Task) => unknown>>;

export function bug(fields: object = {}): object {
  return {
    file: 'a.go',
    quote: 'return xs[len(xs)]',
    reasoning: REASONING,
    claim: 'The index is past the end.',
    runtimeTrigger: 'Any call.',
    category: 'logic',
    severity: 'Medium',
    confidence: 90,
    ...fields,
  };
}

/** A Hunter that reports each bug in the chunk of its file. */
export function finds(...bugs: object[]): Script['hunter'] {
  return (_, { files }) => ({
    findings: bugs.filter((one) => files.includes((one as { file: string }).file)),
  });
}

/** A judge with the same verdict on each claim. */
export function says(verdict: string, fields: object = {}): (prompt: TaskPrompt) => object {
  const given = { verdict, analysis: 'I looked.', severity: 'Medium', confidence: 88, ...fields };
  return ({ claims = 0 }) => ({
    verdicts: Array.from({ length: claims }, (_, at) => ({ id: at + 1, ...given })),
  });
}

export function tool({ tools }: TaskPrompt, name: string, input: unknown): string {
  return tools.find((one) => one.name === name)?.run(input) ?? 'no such tool';
}

/** A project with one file a chunk, reviewed in this process by a script. */
export class ReviewedProject extends Project {
  /** Those of the last scan. */
  asked: { task: Task; prompt: TaskPrompt }[] = [];
  model = 'scripted';

  constructor(files: Record<string, string> = { 'a.go': LAST }) {
    super(files);
  }

  review(
    script: Script,
    options: Partial<ScanOptions> = {},
    reviewer: Partial<ReviewerOptions> = {},
  ): Promise<ScanResult> {
    const all = { hunter: finds(), skeptic: says('upheld'), referee: says('upheld'), ...script };
    this.asked = [];
    const answer = (task: Task, prompt: TaskPrompt): Promise<{ answer: unknown }> => {
      this.asked.push({ task, prompt });
      return Promise.resolve({ answer: all[prompt.role]?.(prompt, task) });
    };
    const backEnd = { identity: (): string => this.model, answer };
    return this.scan({
      env: { ...this.options.env, XDG_CACHE_HOME: join(this.home, 'cache') },
      chunkSize: 1,
      threads: 1,
      adaptiveProfile: 'fast',
      reviewer: { backEnd, backoffMs: 0, concurrency: 1, ...reviewer },
      ...options,
    });
  }

  get roles(): string[] {
    return this.asked.map(({ task }) => task.role);
  }

  textsFor(role: ModelRole): string[] {
    return this.asked.filter(({ task }) => task.role === role).map(({ prompt }) => prompt.user);
  }

  rejections(): { reason: string; detail: string }[] {
    const work = readFileSync(join(this.root, '.bug-hunter/workers.json'), 'utf8');
    return (JSON.parse(work) as { rejections: { reason: string; detail: string }[] }).rejections;
  }
}

export function statuses({ report }: ScanResult): string[] {
  return report.findings.map(({ file, lines, status }) => `${file}:${lines} ${status}`);
}
