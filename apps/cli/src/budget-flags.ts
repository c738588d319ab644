import { InvalidArgumentError, Option, type Command } from 'commander';
import type { BudgetOptions } from '@bug-hunter/engine';
import { addGroups, isGiven, needing, wholeNumber } from './flags.js';

type Prices = NonNullable<BudgetOptions['prices']>;

export interface BudgetFlags {
  estimate?: true;
  maxCost?: number;
  maxTotalTokens?: number;
  price?: Prices;
}

const DECIMAL = /^(?:\d{1,9}(?:\.\d+)?|\.\d+)$/;

function dollars(text: string): number {
  if (DECIMAL.test(text)) return Number(text);
  throw new InvalidArgumentError('Give US dollars with no sign, such as 5 or 0.50.');
}

function price(text: string, earlier: Prices = []): Prices {
  const at = text.lastIndexOf('=');
  const rates = text.slice(at + 1).split(',');
  const [input, output, cacheRead, cacheWrite] = rates.map(Number);
  const valid = rates.length <= 4 && rates.every((rate) => DECIMAL.test(rate)) && at !== 0;
  if (!valid || input === undefined || output === undefined) {
    throw new InvalidArgumentError(
      'Give [MODEL=]INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]] in US dollars per million tokens, such as 3,15.',
    );
  }
  const model = at < 0 ? undefined : text.slice(0, at);
  return [...earlier, { model, input, output, cacheRead, cacheWrite }];
}

export function capOptions(): Option[] {
  return [
    new Option('--max-cost <usd>', 'never spend more on the model in this run').argParser(dollars),
    new Option('--max-total-tokens <n>', 'never use more tokens in this run').argParser(
      wholeNumber(0),
    ),
    new Option('--price <[model=]in,out>', 'US dollars per million tokens').argParser(price),
  ];
}

export function addBudgetFlags(command: Command): Command {
  const needModel = capOptions();
  const estimate = new Option('--estimate', "print a model review's tokens and cost; call nothing");
  command.hook('preAction', () => {
    const cap = needModel.find((option) => isGiven(command, option.attributeName()));
    if (cap === undefined || !isGiven(command, 'workerCmd')) return;
    command.error(
      `error: option '${cap.long}' cannot hold for --worker-cmd, whose spending Bug Hunter cannot see. Set a limit in the worker, or use --model`,
    );
  });
  return addGroups(command, {
    'Budget:': [
      estimate.conflicts(['workerCmd', 'resume']),
      ...needing(command, ['--model'], needModel),
    ],
  });
}

/** Said before a back end starts whose calls do not pass through the budget. */
export function uncapped(who: string): string {
  return `Bug Hunter cannot count or cap what ${who} spends on a model.`;
}

export function budgetOptions(flags: BudgetFlags): BudgetOptions {
  return { maxCostUsd: flags.maxCost, maxTotalTokens: flags.maxTotalTokens, prices: flags.price };
}
