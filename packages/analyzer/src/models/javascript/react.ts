import { alias, copy, record, rows, same, sink } from '../rows.js';

export const react = rows(
  sink('html', 'JSX.*(0).dangerouslySetInnerHTML.__html', 'raw'),
  sink('html', 'JSX.*(0).{innerHTML,srcDoc}'),
  sink('html', 'JSX.{a,iframe,form,embed}(0).{href,src,action}', 'url'),
  sink('html', '[react|preact].{createElement,h}(1).dangerouslySetInnerHTML.__html'),
  sink('html', '[html-react-parser|react-html-parser](0)', 'raw'),
  sink('html', '[react-markdown]?(0.rehypePlugins)(0).children', 'plugins'),
  sink('html', '[next/link](0).href', 'url'),

  alias('React', '[react|preact/hooks|preact/compat]'),
  same('#React.useState', '(0) -> ().0', '().1(0) -> ().0'),
  same('#React.{Component,PureComponent}', '(0) -> this.props'),
  copy('*.setState', '(0) -> this.state'),
  same('#React.useMemo', '(0)() -> ()'),
  same('#React.{useCallback,memo,forwardRef,use}', '(0) -> ()'),
  same('#React.useRef', '(0) -> ().current'),

  alias('Router', '[react-router|react-router-dom|@remix-run/react]'),
  record('location', '#Router.{useParams,useLocation}()'),
  record('location', '#Router.useSearchParams().0'),
  record('location', '[next/navigation].{useSearchParams,useParams}()'),
  record('location', '[next/router].useRouter().query'),
  sink('redirect', '[next/navigation|next/router].useRouter().{push,replace}(0)'),
);
