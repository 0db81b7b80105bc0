import { branch } from './branch';
import { host } from './host';
import { job } from './job';
import { label } from './label';
import { model } from './model';
import { person } from './person';
import { project } from './project';
import { provider } from './provider';
import { user } from './user';

/** Pages show their controls in this order. */
export const DIMENSIONS = [project, job, model, provider, host, person, user, branch, label];

export type DimensionName = (typeof DIMENSIONS)[number]['name'];
export type DimensionPlural = (typeof DIMENSIONS)[number]['plural'];

/** What a cost report can be grouped by, in words for help and error messages. */
export const GROUPINGS = `${DIMENSIONS.map(({ name, hasKeys }) => (hasKeys ? `${name}:KEY` : name)).join(', ')}, hour, day or month`;
