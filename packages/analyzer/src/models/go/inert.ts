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
  'charm.land/log',
  'github.com/op/go-logging',
  'github.com/apex/log',
  'github.com/go-kit/log',
  'github.com/go-pkgz/lgr',
  'github.com/labstack/gommon/log',
  'github.com/gofiber/fiber/log',
  'github.com/beego/beego/core/logs',
  'unknwon.dev/clog',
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
  inert(
    '[math|math/rand|math/bits|sync/atomic|unicode|unicode/utf8|runtime|crypto/ed25519|golang.org/x/crypto/bcrypt|golang.org/x/crypto/argon2|golang.org/x/crypto/pbkdf2|golang.org/x/crypto/scrypt].*',
    '[reflect].{DeepEqual,TypeOf}',
  ),
);
