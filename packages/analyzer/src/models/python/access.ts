import { access, rows } from '../rows.js';

const AUTH = '[django].contrib.auth';
const PERMISSIONS = '[rest_framework].permissions';
const SCHEMES =
  '[fastapi].security.{OAuth2PasswordBearer,OAuth2AuthorizationCodeBearer,HTTPBearer,HTTPBasic,APIKeyHeader,APIKeyQuery,APIKeyCookie}';
const HTTP_AUTH = '[flask_httpauth].{HTTPBasicAuth,HTTPTokenAuth,HTTPDigestAuth,MultiAuth}()';
const PROTECTOR = '[authlib].integrations.flask_oauth2.ResourceProtector()';
const API_FLASK = '[apiflask].{APIFlask,APIBlueprint}().auth_required';
const API_AUTH =
  '[apiflask].{HTTPBasicAuth,HTTPTokenAuth,APIKeyHeaderAuth,APIKeyCookieAuth,APIKeyQueryAuth,MultiAuth}().login_required';
const OAUTH = '[oauth2_provider].contrib.rest_framework';
const JWT = '[flask_jwt_extended].{jwt_required,verify_jwt_in_request}';

const flask = rows(
  access('request', '[flask|quart].{request,g}'),
  access('credentials', '[flask|quart].session'),
  access('identity', '[flask_login|flask_security|quart_auth].current_user'),
  access('identity', '[flask_jwt_extended|flask_user].current_user'),
  access('caller', '[flask_jwt_extended].{get_jwt,get_jwt_identity,get_current_user}'),
  access(
    'user',
    '[flask_login].{login_required,fresh_login_required}',
    '[quart_auth|flask_user].login_required',
    '[flask_praetorian].auth_required',
    `${PROTECTOR}?(!1|optional)`,
    `${API_FLASK}?(!1|roles)?(!2|optional)`,
    `${API_AUTH}?(!role)?(!optional)`,
    '[flask_security].{login_required,auth_required,auth_token_required,http_auth_required}',
    `${JWT}?(!0|optional)`,
    `${HTTP_AUTH}.login_required?(!role)?(!optional)`,
  ),
  access(
    'open',
    `${JWT}?(0|optional)`,
    `${HTTP_AUTH}.login_required?(optional)`,
    `${PROTECTOR}?(1|optional)`,
    `${API_FLASK}?(2|optional)`,
    `${API_AUTH}?(optional)`,
    '[flask_praetorian].auth_accepted',
  ),
  access(
    'role',
    '[flask_security].{roles_required,roles_accepted,permissions_required,permissions_accepted}',
    '[flask_user|flask_praetorian].{roles_required,roles_accepted}',
    // A permission without needs allows everyone.
    '[flask_principal].Permission?(0)().require()',
    '[flask_principal].Permission?(0)().test',
    // Its first argument is the view itself unless the result is called again.
    `${PROTECTOR}?(0|scopes)?(!1|optional)()`,
    `${API_FLASK}?(1|roles)?(!2|optional)`,
    `${API_AUTH}?(role)?(!optional)`,
    `${HTTP_AUTH}.login_required?(role)?(!optional)`,
  ),
);

const django = rows(
  access(
    'user',
    `${AUTH}.decorators.login_required`,
    `${AUTH}.mixins.LoginRequiredMixin`,
    `${AUTH}.middleware.LoginRequiredMiddleware`,
    '[login_required].middleware.LoginRequiredMiddleware',
    `${PERMISSIONS}.IsAuthenticated`,
    '[allauth].account.decorators.verified_email_required',
    '[braces].views.{LoginRequiredMixin,RecentLoginRequiredMixin}',
    '[guardian].mixins.LoginRequiredMixin',
    '[oauth2_provider].decorators.protected_resource?(!0|scopes)',
    `${OAUTH}.IsAuthenticatedOrTokenHasScope`,
    `${OAUTH}.permissions.IsAuthenticatedOrTokenHasScope`,
    '[rest_framework_api_key].permissions.HasAPIKey',
  ),
  access(
    'role',
    `${AUTH}.decorators.permission_required`,
    `${AUTH}.mixins.PermissionRequiredMixin`,
    '[django].contrib.admin.views.decorators.staff_member_required',
    '[django].contrib.admin.site.admin_view',
    '[django].contrib.admin.ModelAdmin().admin_site.admin_view',
    '[braces].views.{PermissionRequiredMixin,MultiplePermissionsRequiredMixin,GroupRequiredMixin,SuperuserRequiredMixin,StaffuserRequiredMixin}',
    '[guardian].decorators.{permission_required,permission_required_or_403,permission_required_or_404}',
    '[guardian].mixins.PermissionRequiredMixin',
    '[oauth2_provider].decorators.protected_resource?(0|scopes)',
    '[oauth2_provider].decorators.rw_protected_resource',
    `${OAUTH}.{TokenHasScope,TokenHasReadWriteScope,TokenHasResourceScope}`,
    `${OAUTH}.permissions.{TokenHasScope,TokenHasReadWriteScope,TokenHasResourceScope}`,
    `${PERMISSIONS}.{IsAdminUser,DjangoModelPermissions,DjangoObjectPermissions}`,
  ),
  access('tests', `${AUTH}.decorators.user_passes_test`),
  access(
    'writes',
    `${PERMISSIONS}.{IsAuthenticatedOrReadOnly,DjangoModelPermissionsOrAnonReadOnly}`,
  ),
  access(
    'open',
    `${PERMISSIONS}.{AllowAny,BasePermission}`,
    // The map reads the classes that this names.
    '[rest_framework].decorators.{permission_classes,authentication_classes}',
    `${AUTH}.decorators.login_not_required`,
    '[login_required].login_not_required',
    `${AUTH}.middleware.{AuthenticationMiddleware,RemoteUserMiddleware}`,
  ),
);

const others = rows(
  access('user', `${SCHEMES}?(!auto_error=false)`),
  access('caller', `${SCHEMES}?(auto_error=false)`),
  access('user', '[fastapi_users].FastAPIUsers().current_user?(!optional)?(!superuser)'),
  access('role', '[fastapi_users].FastAPIUsers().current_user?(!optional)?(superuser)'),
  access('caller', '[fastapi_users].FastAPIUsers().current_user?(optional)'),
  access(
    'user',
    '[starlette].authentication.requires?(0=authenticated)',
    '[tornado].web.authenticated',
  ),
  access('role', '[starlette].authentication.requires?(!0=authenticated)'),
  access('user', '[aiohttp_security].check_authorized'),
  access('role', '[aiohttp_security].check_permission'),
  access('caller', '[aiohttp_security].authorized_userid'),
  access('open', '[starlette].middleware.authentication.AuthenticationMiddleware'),
);

export const accessRows = rows(flask, django, others);
