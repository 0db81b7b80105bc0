import { z } from 'zod';
import { nameParam } from '@/lib/query/params';
import { TEAM } from './settings';

/** A setting is the team's unless the query names a project. */
export const teamOrProject = z.object({ project: nameParam.default(TEAM) });
