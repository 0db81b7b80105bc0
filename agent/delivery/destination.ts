// Says which server an agent reports to, so that what it spooled for one server never goes to another.
import { createHash } from 'node:crypto';
import { tryRead } from '../errors';
import { type Connection, findConnection, givenUrlOf } from '../host/connection';
import type { Env } from '../host/home';

export interface ServerIdentity {
  url: string;
  /** Two identities are of the same server if they share one of these hashes. */
  tags: string[];
}

const tagOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);

/** A server may come back on another port, or be one of several on a database, so it is also known by its token. */
const tagsOf = ({ url, token }: { url: string; token?: string }): string[] => (token ? [url, token] : [url]).map(tagOf);

export const sharesTag = (first: string[], second: string[]): boolean => first.some((tag) => second.includes(tag));

export class Destination {
  private last?: { connection: Connection; tags: string[] };

  /** An agent that `staysWithFirst` ends its run on the server that it began it on, even after a login to another. */
  constructor(
    private readonly home: string,
    private readonly env: Env,
    private readonly staysWithFirst = false,
  ) {}

  readonly connect = (): Connection => {
    const connection = findConnection(this.home, this.env);
    if (!this.staysWithFirst) return connection;
    const tags = tagsOf(connection);
    if (!this.last || sharesTag(this.last.tags, tags)) this.last = { connection, tags };
    return this.last.connection;
  };

  /** Returns undefined while no server is set up. */
  readonly identify = (): ServerIdentity | undefined => {
    const connection = tryRead(this.connect);
    const url = connection?.url ?? tryRead(() => givenUrlOf(this.env));
    return url === undefined ? undefined : { url, tags: tagsOf(connection ?? { url }) };
  };
}
