import type { RegexDialect } from './regex/dialect.js';

/** What a language's IR and library models do not say, so that no other code asks for its name. */
export interface Language {
  /** As its users write it. */
  title: string;
  regexes: RegexDialect;
  /** The path of a file that makes its folder a package. */
  manifest: RegExp;
  /** `lazy`: the call of an async function runs nothing until it is awaited. */
  asyncCall: { lazy: boolean; gives: string };
  /** The literals that are no truth, as a sentence lists them. */
  falseValues: string;
  /** A package does not say whether it is published, so its parameters are no input. */
  trustsCallers: boolean;
  /** Its frameworks read secrets from variables and keys of certain names. */
  namesSecrets: boolean;
  /** Its frameworks fill a handler's parameter with the input of the same name. */
  namesInputs: boolean;
  /** Its frameworks make a list of a key that a query repeats. */
  parsesLists: boolean;
  /** Its frameworks percent-encode the target of a redirect, and so a backslash. */
  encodesRedirects: boolean;
  /** Its parser of URLs finds no host in `/\host`, as a browser does, and writes that as `/%5Chost`. */
  parsesUrlsStrictly: boolean;
  /** An empty list or mapping is false, and a method that is read off an object stays bound to it. */
  hasPythonObjects: boolean;
  /** Every value has a declared type, which says what its methods are. No call goes by a name. */
  isTyped: boolean;
  /** A call can write a whole value, a text too, through an argument. */
  hasPointers: boolean;
  /** A function fails by returning an error, which its caller compares with nothing. */
  returnsErrors: boolean;
  /** A text is a list of bytes or characters, which code compares and appends one by one. */
  hasRunes: boolean;
  /** Each slot of a format is a verb, which says whether its value is written as text. */
  hasVerbs: boolean;
  /** Its frameworks keep no session unasked, so a program that uses cookies shows it. */
  showsCookies: boolean;
  /** Its names keep an acronym in capitals, as `APIKey` does. */
  keepsAcronyms: boolean;
  /** The family of template engines that its servers use. */
  templates: 'node' | 'jinja' | 'go';
}
