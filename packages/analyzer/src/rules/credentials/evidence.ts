import { NONE, Op } from '@bug-hunter/code-index/internal';
import { classOf } from '../../program/structure.js';
import { wordsOf } from '../../program/words.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { Setting } from '../shared/deployment.js';
import { destinationsOf, isKey, type Destination } from '../shared/destinations.js';

/** A pattern, a mask, a format, a condition, a URL without a password or the path of a file. */
const DESCRIBES: readonly RegExp[] = [
  /\(\?(?:[:=!i]|P?<)|\[[^\]]{0,40}\w-\w[^\]]{0,40}\][*+{]|\\[dwsS][*+{]/,
  /^[*•●#x.-]{3,}$|\*{4}|^__\w+__$/i,
  /%\(\w+\)s|\{\{.*\}\}|\$\{\w+/,
  /^[a-z][a-z_.]* ?[!=]?= ?[a-z][a-z_,|]*$/,
  /^https?:\/\/[^@?]*$|^[\w./~-]+\.(?:pem|key|txt|json|ya?ml)$|^\/[a-z]+\/[a-z_/.-]+$/,
];
const SHOWN_AS = /^(?:placeholder|examples?|hint|help(?: text)?|label|description|title)$/;
const NAMES_ACCOUNT = /\b(?:user(?:name)?|login|e?mail|host|role|(?:client|app) id|key)\b/;
const ADMIN = /\b(?:admin\w*|super ?user|master)\b/;
const PLAIN_WORD = /^[a-z_]+$|^te?mp(?:orary)?[_-]/;
const MAX_TEXT = 300;
const ENUM = /(?:Enum|Choices)$/;

/** `unknown` is a value that has only its name to show for it. */
export type Verdict = 'credential' | 'other' | 'unknown';

/** Tells from a string's shape and uses whether it is the credential that it is named as. */
export class Evidence {
  constructor(private readonly r: Resolution) {}

  describes(literal: number): boolean {
    const text = this.r.program.text(literal).slice(0, MAX_TEXT);
    return DESCRIBES.some((shape) => shape.test(text));
  }

  /** Whether it is only shown, as the sample in an empty field is. */
  isOnlyShown(literal: number): boolean {
    const { program } = this.r;
    const uses = this.usesOf(literal) ?? [];
    const isShown = ({ user }: Destination): boolean =>
      program.op(user) === Op.Define && SHOWN_AS.test(wordsOf(program.text(user)));
    return uses.length > 0 && uses.every(isShown);
  }

  of(literal: number, { node, name, value }: Setting): Verdict {
    const { program } = this.r;
    // A framework signs with whatever stands there.
    const signs = name === 'SECRET_KEY' && !program.text(literal).includes('****');
    if ((this.describes(literal) && !signs) || this.isInEnum(node)) return 'other';
    if (program.op(node) === Op.Store) return this.isShared(node, literal) ? 'other' : 'credential';
    const holder = program.operand(node, 0);
    if (!this.isVariable(node)) return this.ofEntry(node, holder);
    const uses = this.usesOf(program.origin(value));
    if (uses?.length && uses.every((use) => isKey(this.r, use))) return 'other';
    // A framework reads the settings that are in capitals, and the fields of a class, by itself.
    const isRead = uses?.length !== 0 || name === name.toUpperCase();
    return isRead || classOf(program, node) !== NONE ? 'credential' : 'unknown';
  }

  /** A plain word mostly fills a field that needs some password, except for an administrator. */
  isStandIn(literal: number, { node, value }: Setting): boolean {
    const { program, uses } = this.r;
    if (!PLAIN_WORD.test(program.text(literal))) return false;
    const holder = program.operand(node, 0);
    const beside = this.isVariable(node) ? [] : uses.of(holder);
    const texts = [node, value, program.owner(node), ...beside]
      .flatMap((at) => (program.op(at) === Op.Define ? [at, program.operand(at, 1)] : [at]))
      .map((at) => wordsOf(program.text(at)));
    return !texts.some((text) => ADMIN.test(text));
  }

  /** Whether several other fields of the object are given the same text, as in a table of styles. */
  private isShared(store: number, literal: number): boolean {
    const { program, places, bodies } = this.r;
    const holderOf = (at: number): number => places.of(program.operand(at, 0));
    const isAlike = (at: number): boolean =>
      program.op(at) === Op.Store &&
      holderOf(at) === holderOf(store) &&
      program.name(program.operand(at, 1)) === program.name(literal);
    const names = [...bodies.of(program.owner(store))]
      .filter(isAlike)
      .map((at) => program.text(at));
    return (
      names.filter((name) => !/pass|pwd|secret|key|token|user|login|name/i.test(name)).length > 1
    );
  }

  /** An entry of a mapping, or a named argument. */
  private ofEntry(define: number, mapping: number): Verdict {
    const { program, uses } = this.r;
    const name = program.text(define);
    const entries = uses.of(mapping).filter((user) => program.op(user) === Op.Define);
    const own = entries.filter((entry) => program.operand(entry, 0) === mapping);
    const isAccount = own.some(
      (entry) => entry !== define && NAMES_ACCOUNT.test(wordsOf(program.text(entry))),
    );
    if (isAccount || name === name.toUpperCase()) return 'credential';
    const isGiven = ({ user, value }: Destination): boolean =>
      program.op(user) === Op.Member
        ? program.text(user) === name
        : program.isCall(user)
          ? program.operand(user, 1) !== value || program.text(program.argument(user, 0)) === name
          : program.operand(user, 0) !== value;
    // A table that is only looked up by other keys, or listed, says something about each field.
    return (this.usesOf(mapping)?.some(isGiven) ?? true) ? 'credential' : 'unknown';
  }

  private isVariable(define: number): boolean {
    const { program } = this.r;
    const isOfModule = program.operand(define, 0) === program.moduleOf(define).exports;
    return isOfModule || classOf(program, define) !== NONE;
  }

  private isInEnum(define: number): boolean {
    const { program, uses } = this.r;
    return uses
      .of(classOf(program, define))
      .some(
        (at) => program.op(at) === Op.Inherit && ENUM.test(program.text(program.operand(at, 1))),
      );
  }

  /** Through the variables of modules and classes too. */
  private usesOf(made: number): Destination[] | undefined {
    const { program, constants } = this.r;
    return destinationsOf(this.r, made, ({ user, value }) => {
      const isNamed = program.op(user) === Op.Define && program.operand(user, 1) === value;
      if (!isNamed || !this.isVariable(user)) return undefined;
      return program.named(Op.Member, program.name(user)).filter((member) => {
        const definition = constants.definition(member);
        return definition === made || program.op(definition) === Op.Member;
      });
    });
  }
}
