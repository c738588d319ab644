import { expect, it } from 'vitest';
import { repository } from './git-project.js';

type Files = Record<string, string>;

const GUARD = `(req, res, next) => {
  if (req.user.role !== 'admin') return res.sendStatus(403);
  next();
};
`;
const express = (top: string, guard: string): string => `const app = require('express')();
${top}
app.delete('/notes/:id', ${guard}, (req, res) => res.end());
app.listen(3000);
`;
const EXPRESS: Files = {
  'auth.js': `exports.requireAdmin = ${GUARD}`,
  'app.js': express("const { requireAdmin } = require('./auth');", 'requireAdmin'),
};
const FACTORY: Files = {
  'app.js': express(
    `const requireRole = (role) => ${GUARD.replace("'admin'", 'role')}`,
    "requireRole('admin')",
  ),
};
const DJANGO: Files = {
  'checks.py': `from django.contrib.auth.mixins import AccessMixin
from rest_framework.permissions import DjangoModelPermissions

class StaffOnlyMixin(AccessMixin):
    def dispatch(self, request, *args, **kwargs):
        if not request.user.is_staff:
            return self.handle_no_permission()
        return super().dispatch(request, *args, **kwargs)

class StrictPermissions(DjangoModelPermissions):
    perms_map = {'GET': ['%(app_label)s.view_%(model_name)s']}
`,
  'urls.py': `from django.urls import path
from django.views import View
from rest_framework.views import APIView
from checks import StaffOnlyMixin, StrictPermissions

class Users(StaffOnlyMixin, View):
    def get(self, request):
        return 1

class Notes(APIView):
    permission_classes = [StrictPermissions]
    def post(self, request):
        return 1

urlpatterns = [path('users', Users.as_view()), path('notes', Notes.as_view())]
`,
};

const replaced = (files: Files, from: string, to: string): Files =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text.replaceAll(from, to)]),
  );

/** What a diff scan lists and finds. */
async function told(before: Files, after: Files): Promise<string[]> {
  expect(after).not.toEqual(before);
  const repo = repository(before);
  for (const path of Object.keys(before)) if (!(path in after)) repo.git('rm', '-q', path);
  for (const [path, text] of Object.entries(after)) repo.write(path, text);
  const { report } = await repo.scan({ base: 'main' });
  expect(new Set(report.entryPoints?.map(({ access }) => access))).toEqual(new Set(['role']));
  return [
    ...(report.comparison?.entryPoints ?? []).map(({ details }) => `${details?.join()}`),
    ...[...report.findings, ...report.hypotheses].map(({ claim }) => claim),
  ];
}

it.each<[string, Files, Files]>([
  ['a mixin', DJANGO, replaced(DJANGO, 'StaffOnlyMixin', 'CrewMixin')],
  ['a class whose name showed a right', DJANGO, replaced(DJANGO, 'StrictPermissions', 'Strict')],
  ['a class whose name shows one now', replaced(DJANGO, 'StrictPermissions', 'Strict'), DJANGO],
  ['a middleware', EXPRESS, replaced(EXPRESS, 'requireAdmin', 'adminOnly')],
  ['a factory', FACTORY, replaced(FACTORY, 'requireRole', 'needs')],
  [
    'an import',
    EXPRESS,
    { ...EXPRESS, 'app.js': express("const { requireAdmin: boss } = require('./auth');", 'boss') },
  ],
  [
    'a use through its module',
    EXPRESS,
    { ...EXPRESS, 'app.js': express("const auth = require('./auth');", 'auth.requireAdmin') },
  ],
  ['one that leaves its file', EXPRESS, { 'app.js': express(`const boss = ${GUARD}`, 'boss') }],
])('lists nothing for the new name of %s', async (_, before, after) => {
  expect(await told(before, after)).toEqual([]);
});

it.each<[string, Files, Files]>([
  ['moderator', FACTORY, replaced(replaced(FACTORY, 'requireRole', 'needs'), 'admin', 'moderator')],
  [
    'requireStaff',
    EXPRESS,
    replaced(replaced(EXPRESS, 'requireAdmin', 'requireStaff'), 'admin', 'staff'),
  ],
])('lists a renamed check that now asks for %s', async (right, before, after) => {
  expect(await told(before, after)).toEqual([expect.stringContaining(right)]);
});
