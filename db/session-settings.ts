// Applies settings to each new connection with `SET`. As startup parameters, PgBouncer would refuse them and other
// poolers would drop them. postgres.js has no public hook for a new connection, so this depends on its internals, and a
// test reads the settings back through PgBouncer.
import pTimeout from 'p-timeout';
import { error as errorIn, Frames, Query } from '../node_modules/postgres/src/protocol.js';
import { type Opened, open } from '../node_modules/postgres/src/startup.js';

const ERROR_RESPONSE = 'E'.charCodeAt(0);
const READY_FOR_QUERY = 'Z'.charCodeAt(0);

const errorWith = (code: string, message: string): Error => Object.assign(new Error(message), { code });

const quote = (text: string): string => `'${text.replaceAll("'", "''")}'`;

function execute({ socket }: Opened, statements: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const frames = Frames((type, bytes, start, end) => {
      if (type === READY_FOR_QUERY) resolve();
      if (type !== ERROR_RESPONSE) return;
      const { code, message } = errorIn(bytes, start, end);
      reject(errorWith(code, message));
    });
    socket.ondata = (bytes) => frames.push(Buffer.from(bytes));
    socket.onclose = (error) => reject(error ?? errorWith('CONNECTION_CLOSED', 'the connection was closed'));
    socket.write(Query(statements));
  });
}

/** Returns the postgres.js options that apply `settings`. A pooler with no free connection makes it time out. */
export function sessionSettings(settings: Record<string, string>, timeoutSeconds: number): object {
  const statements = Object.entries(settings).map(([name, value]) => `set ${name} = ${quote(value)};`);
  return {
    async open(...args: unknown[]): Promise<Opened> {
      const opened = await open(...args);
      await pTimeout(execute(opened, statements.join('')), {
        milliseconds: timeoutSeconds * 1000,
        message: errorWith('CONNECT_TIMEOUT', 'it gave no connection in time'),
      }).catch((error: unknown) => {
        opened.socket.destroy();
        throw error;
      });
      return opened;
    },
  };
}
