import { LIBRARY_MODELS, kindsBut } from '@bug-hunter/analyzer/internal';
import type { Claim, Stops } from '../claims.js';
import { alternatives } from '../routes.js';

const MODULES: Readonly<Record<string, string>> = {
  FormFields: 'django.forms',
  ModelFields: 'django.db.models',
  SerializerFields: 'rest_framework.serializers',
};

/** What `validation/forms.ts` takes each type of field to stop. */
const STOPS: Readonly<Record<string, Stops>> = {
  PlainField: { kinds: kindsBut('key') },
  AddressField: { kinds: kindsBut('key', 'match'), removes: ' !"#$%&\'()*+,-/;<=>?@[\\]^_`{|}~' },
  FileField: { kinds: ['path'] },
};

/** The first that matches a field's name gives its arguments, and what is sent to it. */
const USES: [name: RegExp, options: string, sent?: string][] = [
  [/^ModelChoice|^PrimaryKey/, 'queryset=Tag.objects.all()'],
  [/^ModelMultiple/, 'Tag.objects.all()', '[x]'],
  [/^SlugRelated/, "'name', queryset=Tag.objects.all()"],
  [/^Hyperlinked/, "'tag-detail', queryset=Tag.objects.all()"],
  [/^ForeignKey|^OneToOne/, 'Tag, models.CASCADE'],
  [/^ManyToMany/, 'Tag', '[x]'],
  [/MultipleChoice/, "choices=[('abc', 'A')]", '[x]'],
  [/Choice/, "choices=[('abc', 'A')]"],
  [/^FilePath/, "path='.', match='helpers'"],
  [/^Decimal/, 'max_digits=9, decimal_places=2'],
  [/^SplitDateTime/, '', "[x, '03:04']"],
  [/^Hidden/, "default='abc'"],
  [/Auto/, 'primary_key=True'],
  [/^File|^Image/, '', 'uploaded(x + ".png")'],
  [/^/, ''],
];

/** The same for a harmless input. */
const SAMPLES: [name: RegExp, text: string][] = [
  [/^Hyperlinked/, '/tags/1'],
  [/^FilePath/, './helpers.py'],
  [/Address/, 'fe80::1%a'],
  [/Date/, '2020-01-02'],
  [/^Time/, '03:04'],
  [/^UUID/, '12345678-1234-5678-1234-567812345678'],
  [/^(?!Model).*Choice|^Slug/, 'abc'],
  [/^/, '1'],
];

function claimOf(route: string, stops: Stops): Claim {
  const [, module = '', name = ''] = /^#(\w+)\.(\w+)/.exec(route) ?? [];
  const [, options = '', sent = 'x'] = USES.find(([names]) => names.test(name)) ?? [];
  const [, sample = ''] = SAMPLES.find(([names]) => names.test(name)) ?? [];
  const field = `load('${MODULES[module] ?? module}.${name}')(${options})`;
  return {
    route,
    row: route,
    says: { is: 'cleans', ...stops },
    probes: [{ routes: route, call: `through_form(${field}, ${sent})`, accepts: [sample] }],
    isOfSink: false,
  };
}

/** A claim for each field of Django and of its REST framework that the rows give such a type. */
export const FIELD_CLAIMS: Claim[] = (LIBRARY_MODELS.python ?? []).flatMap((row) => {
  const stops = row.type === 'alias' ? STOPS[row.name] : undefined;
  if (row.type !== 'alias' || !stops) return [];
  return alternatives(row.route).map((route) => claimOf(route, stops));
});
