import type { LanguageModelV3CallOptions, LanguageModelV3Message } from '@ai-sdk/provider';

/** About where tokenizers cut. On source code it gives 0.9 to 1 times the count of o200k_base. */
const PIECE =
  /[^\n\p{L}\p{N}]?(?:[A-Z]?[a-z]{1,10}|[A-Z]{1,5}|\p{L}{1,3})|\p{N}{1,3}| ?[^\s\p{L}\p{N}]{1,4}\n*|\s{0,64}\n|\s{1,64}(?!\S)|\s/gu;
/** The best tokenizers need far more than this share of the lower of our two guesses. */
const THRIFTIEST = 0.6;
const BYTES_PER_TOKEN = 4;

/** In tokens, for a tokenizer that we do not know. */
export interface PromptSize {
  likely: number;
  least: number;
  /** The part of `likely` that is the task, with the code under review. */
  task: number;
}

export function sizeOf({ prompt, tools = [] }: LanguageModelV3CallOptions): PromptSize {
  const texts = prompt.map(textOf);
  const counts = texts.map(pieces);
  const said = counts.reduce((sum, count) => sum + count, 0);
  return {
    likely: said + pieces(JSON.stringify(tools)),
    least: THRIFTIEST * Math.min(said, Buffer.byteLength(texts.join('')) / BYTES_PER_TOKEN),
    task: counts[prompt.findIndex(({ role }) => role === 'user')] ?? 0,
  };
}

function pieces(text: string): number {
  return text.match(PIECE)?.length ?? 0;
}

/** Without reasoning, which a chat template may leave out. */
function textOf({ content }: LanguageModelV3Message): string {
  if (typeof content === 'string') return content;
  const texts = content.map((part) => {
    if (part.type === 'tool-call') return JSON.stringify(part.input);
    if (part.type === 'tool-result' && part.output.type === 'text') return part.output.value;
    return part.type === 'text' ? part.text : '';
  });
  return texts.join('\n');
}
