import { expect, test } from 'vitest';
import { setGrants } from '@/lib/access/grants';
import { invite } from '@/lib/access/invitations';
import { listSsoGroups, removeSsoGroup, setSsoGroup } from '@/lib/access/sso-groups';
import { listAudit } from '@/lib/audit/log';
import { onBothDatabases } from '../../../support/databases';
import { readContextAt, T0 } from '../../../support/feed';
import { startSignOn } from '../../../support/sign-on';

const member = (project: string) => ({ project, role: 'member' as const });
const viewer = (project: string) => ({ project, role: 'viewer' as const });
const ada = (...groups: string[]) => ({ email: 'ada@example.com', groups });

onBothDatabases((context) => {
  const setGroup = (name: string, ...projects) => setSsoGroup(context.db, name, { projects }, T0);

  test.each(['okta', 'entra'] as const)(
    'with %s, a user has the strongest role that their groups give, and loses it with the group',
    async (kind) => {
      const { signOn } = await startSignOn(context.db, kind);
      await setGroup('payments', 'api');
      await setGroup('support', viewer('api'), viewer('web'));
      const projectsIn = async (...groups: string[]) => (await signOn(ada(...groups))).principal?.projects;
      expect(await projectsIn('payments', 'support', 'other')).toEqual([member('api'), viewer('web')]);
      expect(await projectsIn('support')).toEqual([viewer('api'), viewer('web')]);
      expect(await projectsIn()).toEqual([]);
    },
  );

  test('a newcomer has all projects while no group grants any, and then none', async () => {
    const { signOn, provider } = await startSignOn(context.db, 'okta');
    const early = await signOn({ email: 'early@example.com' });
    await setGroup('payments', 'api');
    const late = await signOn({ email: 'late@example.com' });
    expect([early.principal?.projects, late.principal?.projects]).toEqual([null, []]);
    expect(provider.requests.map(({ scope }) => scope)).toEqual([
      'openid email profile',
      'openid email profile groups',
    ]);
    expect((await signOn({ email: 'early@example.com' })).principal?.projects).toBeNull();
  });

  test('someone whose groups grant nothing keeps the projects that an admin gave them', async () => {
    const { signOn } = await startSignOn(context.db, 'okta');
    await setGroup('payments', 'api');
    await signOn(ada('payments'));
    await setGrants(context.db, (await signOn(ada())).userId ?? '', [viewer('web')]);
    expect((await signOn(ada('other'))).principal?.projects).toEqual([viewer('web')]);
  });

  test('a change to a group holds at once for those who are signed in, and is in the audit log', async () => {
    const { signOn, principalIn } = await startSignOn(context.db, 'okta');
    await setGroup('payments', 'api');
    const { jar } = await signOn(ada('payments'));
    await signOn(ada('payments'));
    await setGroup('payments', viewer('web'));
    expect(await principalIn(jar)).toMatchObject({ role: 'viewer', projects: [viewer('web')] });
    expect((await listSsoGroups(context.db, { limit: 5 })).items).toEqual([
      { name: 'payments', projects: [viewer('web')], users: 1 },
    ]);
    await removeSsoGroup(context.db, 'payments', T0);
    const { items } = await listAudit(context.db, { limit: 20 });
    expect(items.filter(({ actor }) => actor === 'Sign-on groups').map(({ details }) => details.projects)).toEqual([
      [],
      [viewer('web')],
      [member('api')],
    ]);
  });

  test('another claim can hold the groups, such as Entra’s app roles', async () => {
    const { signOn } = await startSignOn(context.db, 'entra', { RUNVIGIL_OIDC_GROUPS_CLAIM: 'roles' });
    await setGroup('payments', 'api');
    await setGroup('support', 'web');
    expect((await signOn({ ...ada('support'), roles: ['payments'] })).principal?.projects).toEqual([member('api')]);
  });

  test('someone in more groups than Entra sends is refused once groups matter, unless they are an admin', async () => {
    const { signOn } = await startSignOn(context.db, 'entra');
    const overage = {
      _claim_names: { groups: 'src1' },
      _claim_sources: { src1: { endpoint: 'https://graph.invalid' } },
    };
    const errorOf = async (email: string) => (await signOn({ email, ...overage })).error;
    expect(await errorOf('ada@example.com')).toBeNull();
    await setGroup('payments', 'api');
    await invite(context.db, { email: 'root@example.com', role: 'admin' }, readContextAt(T0));
    expect([await errorOf('ada@example.com'), await errorOf('root@example.com')]).toEqual(['too_many_groups', null]);
  });
});
