import { alias, role, rows } from '../rows.js';

const OPTIONS = '[github.com/rs/cors|github.com/go-chi/cors].Options()';

/** Each of them answers a lone `*` with `*`, for which browsers send no cookies. */
export const cors = rows(
  alias(
    'CorsPolicy',
    OPTIONS,
    '[github.com/gin-contrib/cors].{Config,DefaultConfig}()',
    '[github.com/labstack/echo/middleware].CORSConfig()',
    '[github.com/gofiber/fiber/middleware/cors].Config()',
  ),
  role(
    'cors-opens',
    '#CorsPolicy.{AllowOriginFunc,AllowOriginsFunc,AllowOriginRequestFunc,AllowOriginWithContextFunc}=',
    `${OPTIONS}.AllowedOrigins=`,
  ),
);
