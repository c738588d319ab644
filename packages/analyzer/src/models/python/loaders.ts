import { alias, derived, rows, sink, source } from '../rows.js';
import type { ModelRow } from '../schema.js';

const PICKLES = '[pickle|cPickle|_pickle|dill|cloudpickle|marshal]';

/** It takes a path or an open file. To choose either is to choose what is loaded. */
function loader(selector: string, variety: string = 'pickle'): ModelRow[] {
  return [selector, `${selector}<file>`].map((one) => sink('serialized', one, variety));
}

const pickles = rows(
  sink('serialized', `${PICKLES}.{loads,load}(0|file)`, 'pickle'),
  sink('serialized', '[pickle|cPickle|_pickle|dill].Unpickler(0|file)', 'pickle'),
  sink('serialized', '[jsonpickle].{decode,loads}(0)', 'pickle'),
  derived(`${PICKLES}.dumps`, '(0)** -> ()', 'maybe', ['serialized']),
  sink('code', '[runpy].run_path(0|path_name)<file>', 'python'),
  sink('code', '[importlib].util.spec_from_file_location(1|location)<file>', 'python'),
  loader('[joblib].load(0|filename)'),
  loader('[pandas].read_pickle(0|filepath_or_buffer)'),
  loader('[numpy].load?(allow_pickle)(0|file)'),
  loader('[torch].load?(weights_only=false)(0|f)'),
  loader('[torch].load?(!weights_only=true|false)(0|f)', 'torch'),
  loader('*.load_model?(safe_mode=false)(0|filepath)'),
  loader('*.load_local?(allow_dangerous_deserialization=true)(0|folder_path)'),
  // The repository of that name brings its own code.
  sink('code', '*.from_pretrained?(trust_remote_code=true)(0)', 'repository'),
);

// These parse an expression by running it.
const expressions = [
  '[sympy].{sympify,parse_expr}(0)',
  '[sympy].parsing.sympy_parser.parse_expr(0)',
  '[numexpr].evaluate(0|ex)',
  '[code].{InteractiveInterpreter,InteractiveConsole}().{runsource,runcode,push}(0)',
].map((selector) => sink('code', selector, 'python'));

const yaml = rows(
  alias('Yaml', '[yaml]', '[yaml].{loader,cyaml,constructor}'),
  alias(
    'UnsafeYaml',
    '#Yaml.{Loader,CLoader,UnsafeLoader,CUnsafeLoader,Constructor,UnsafeConstructor}',
  ),
  alias('FullYaml', '#Yaml.{FullLoader,CFullLoader}'),
  sink('serialized', '[yaml].{unsafe_load,unsafe_load_all}(0|stream)', 'pyyaml'),
  // Only the versions whose default loader builds objects accept a call without one.
  sink('serialized', '[yaml].{load,load_all}?(!1|Loader)(0|stream)', 'pyyaml'),
  sink('serialized', '[yaml].{load,load_all}?(1|Loader)(0|stream)', 'by-loader'),
  derived('[yaml].{load,load_all}', '(0|stream) -> ()', 'decode'),
  sink('serialized', '[ruamel].yaml.YAML?(typ=unsafe)().{load,load_all}(0|stream)', 'pyyaml'),
);

// A model brings the template of its prompts.
const models = rows(
  source('content', '*.{tokenizer.chat_template}'),
  source('content', '*.get?(0=tokenizer.chat_template)()'),
  source('content', '[transformers].AutoTokenizer.from_pretrained().chat_template'),
);

export const loaders = rows(pickles, expressions, yaml, models);
