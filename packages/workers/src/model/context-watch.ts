import { randomInt } from 'node:crypto';
import type { LanguageModelV3GenerateResult, LanguageModelV3Message } from '@ai-sdk/provider';
import type { TaskFailure } from '@bug-hunter/contracts/internal';
import type { Request } from './dialect.js';
import { roomFor } from './faults.js';
import type { Sent } from './line.js';
import { sizeOf, type PromptSize } from './prompt-size.js';
import { usageOf } from './usage.js';

/** The least context that a server has unless it is told otherwise. */
const SMALLEST_CONTEXT = 2048;
/** By how much a tokenizer's count is off ours, on one kind of text and between two kinds. */
const [USUAL_ERROR, WORST_ERROR] = [0.05, 0.2];
const PADDING = ' x'.repeat(64);
/** The most that a padded request adds without its padding. */
const STRAY_TOKENS = 12;

/** What a server says that it read of one request. */
export interface Reading {
  size: PromptSize;
  read: number;
  /** Its tokens for one of ours: the most in this conversation, as a cache may hide some. */
  rate: number;
}

type Send = (request: Request) => Promise<Sent>;

/**
 * Notices a server that shortens a prompt and still answers. Its count of input tokens is the only
 * sign. Tokenizers and caches move that count too, so a low one only raises a doubt, and a test
 * settles it: a server that reads the task's end counts more when the task is made longer.
 */
export class ContextWatch {
  private largestWhole = SMALLEST_CONTEXT;
  private smallestCut: Reading | undefined;
  private hidesCache = false;

  constructor(private readonly model: string) {}

  /** `before` is the last step of the same conversation. */
  async send(request: Request, before: Reading | undefined, send: Send): Promise<Sent> {
    const size = sizeOf(request);
    const known = this.smallestCut;
    if (known && size.likely >= known.size.likely) return this.cut({ ...known, size });
    const sent = await send(request);
    if ('failure' in sent) return sent;
    const { read } = counted(sent.result);
    // A server that counts nothing gives no sign either way.
    if (read === 0) return sent;
    const reading = { size, read, rate: Math.max(before?.rate ?? 1, read / size.likely) };
    // The context holds what was read, and no tokenizer counts twice what we do.
    this.largestWhole = Math.max(this.largestWhole, read / 2);
    const ending = this.doubts(reading, before)
      ? await this.test(request, reading, send)
      : undefined;
    return ending ?? { ...sent, reading };
  }

  private doubts({ size, read }: Reading, before: Reading | undefined): boolean {
    if (isRound(read)) return true;
    const untried = size.likely > this.largestWhole;
    if (before === undefined) return untried && read < size.likely * (1 - USUAL_ERROR);
    if (!untried) {
      return !this.hidesCache && read < before.read && size.likely >= before.size.likely;
    }
    const missing = size.likely - read / before.rate;
    // To make room for a tool's result, a server drops the task. A small one is hardly missed.
    const blur = Math.abs(size.likely - before.size.likely) * WORST_ERROR;
    return missing > size.likely * USUAL_ERROR || missing + blur > size.task / 2;
  }

  private async test(request: Request, reading: Reading, send: Send): Promise<Sent | undefined> {
    const { size } = reading;
    let [{ read }, firstGrowth] = [reading, 0];
    // The first count may have left out what was cached, so two padded requests are compared too.
    for (const times of [1, 2]) {
      const sent = await send(padded(request, times));
      // A server that refuses what is too long does not shorten it.
      if ('failure' in sent) return sent.failure.reason === 'too-large' ? undefined : sent;
      const now = counted(sent.result);
      const growth = now.read - read;
      if (growth <= STRAY_TOKENS || now.atMost < size.least) {
        if (size.likely < (this.smallestCut?.size.likely ?? Infinity)) this.smallestCut = reading;
        return this.cut(reading);
      }
      this.hidesCache ||= firstGrowth > growth + STRAY_TOKENS;
      [read, firstGrowth] = [now.read, growth];
    }
    this.largestWhole = Math.max(this.largestWhole, size.likely);
    return undefined;
  }

  private cut({ size, read }: Reading): { failure: TaskFailure } {
    const detail = `the server of ${this.model} cuts long prompts: it reads ${read} of about ${size.likely} tokens (${roomFor(size.likely)})`;
    return { failure: { reason: 'prompt-cut', detail } };
  }
}

/** Cached tokens are part of the total, or beside it: surely so when they exceed it. */
function counted(result: LanguageModelV3GenerateResult): { read: number; atMost: number } {
  const { inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = usageOf(result);
  const cached = cacheReadTokens + cacheWriteTokens;
  return { read: inputTokens + (cached > inputTokens ? cached : 0), atMost: inputTokens + cached };
}

/** A cut prompt fills the context, or half of it, to within a few tokens. Contexts are round. */
function isRound(count: number): boolean {
  const near = (step: number): boolean => count >= step - 4 && (count + 4) % step <= 8;
  return near(512) || (count > SMALLEST_CONTEXT && near(1000));
}

/** With a longer task, and a start that no cache holds. */
function padded(request: Request, times: number): Request {
  const task = request.prompt.findIndex(({ role }) => role === 'user');
  const prompt = request.prompt.map((message, at): LanguageModelV3Message => {
    if (message.role === 'system') {
      return { ...message, content: `${randomInt(100_000, 1_000_000)}\n${message.content}` };
    }
    if (message.role !== 'user' || at !== task) return message;
    const content = message.content.map((part) =>
      part.type === 'text' ? { ...part, text: `${part.text}\n${PADDING.repeat(times)}` } : part,
    );
    return { ...message, content };
  });
  return { ...request, prompt };
}
