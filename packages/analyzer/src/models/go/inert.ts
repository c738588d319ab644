import { alias, inert, rows } from '../rows.js';

const LOGS = [
  'log',
  'log/slog',
  'github.com/sirupsen/logrus',
  'go.uber.org/zap',
  'github.com/rs/zerolog',
  'github.com/rs/zerolog/log',
  'github.com/charmbracelet/log',
  'github.com/go-logr/logr',
  'github.com/hashicorp/go-hclog',
  'github.com/golang/glog',
  'k8s.io/klog',
];
const MEASURES = [
  'github.com/prometheus/client_golang/prometheus',
  'github.com/prometheus/client_golang/prometheus/promauto',
  'go.opentelemetry.io/otel',
  'go.opentelemetry.io/otel/attribute',
  'go.opentelemetry.io/otel/metric',
  'go.opentelemetry.io/otel/trace',
  'github.com/getsentry/sentry-go',
];

// Each call of a logger or a meter gives another, as in `log.Info().Str(…).Msg(…)`.
export const inertCalls = rows(
  alias('Observer', `[${[...LOGS, ...MEASURES].join('|')}]`, '#Observer.*()'),
  inert('#Observer.*'),
  inert('[math|math/rand|math/bits].*', '[reflect].{DeepEqual,TypeOf}'),
);
