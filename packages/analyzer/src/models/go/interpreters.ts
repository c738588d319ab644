import { alias, rows, sink } from '../rows.js';

const GOJA = '[github.com/dop251/goja|github.com/grafana/sobek]';

// A script of the first two has only what the program hands it. The others come with a library.
export const interpreters = rows(
  alias('Goja', `${GOJA}.{Runtime,New}()`),
  sink('code', '#Goja.RunString(0)', 'embedded'),
  sink('code', '#Goja.RunScript(1)', 'embedded'),
  sink('code', `${GOJA}.{Compile,MustCompile}(1)`, 'embedded'),
  sink('code', '[github.com/robertkrimen/otto].{Otto,New}().{Run,Eval}(0)', 'embedded'),
  sink('code', '[github.com/yuin/gopher-lua].{LState,NewState}().{DoString,LoadString}(0)', 'lua'),
  alias('Yaegi', '[github.com/traefik/yaegi/interp].{Interpreter,New}()'),
  sink('code', '#Yaegi.{Eval,Compile}(0)', 'go'),
  sink('code', '#Yaegi.EvalWithContext(1)', 'go'),
);
