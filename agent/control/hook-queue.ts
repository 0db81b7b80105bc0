// The CLI starts a hook for each request, and shows their prompts in the same order. It does not tell a hook its place,
// so each hook keeps an empty file in the agent's home for the others to see.
import fs from 'node:fs';
import path from 'node:path';
import { tryRead } from '../errors';
import { stableId } from '../host/identity';
import { exists } from '../host/session-files';

export class HookQueue {
  private readonly folder: string;
  private readonly session: string;
  private hasJoined = false;

  constructor(
    home: string,
    sessionId: string,
    private readonly pid = process.pid,
  ) {
    this.folder = path.join(home, 'hooks');
    this.session = stableId(sessionId);
  }

  /** It also removes the files that killed hooks have left. */
  join(): void {
    try {
      fs.mkdirSync(this.folder, { recursive: true });
      for (const { name, pid } of this.list()) if (!exists(pid)) this.remove(name);
      fs.writeFileSync(path.join(this.folder, `${this.pid}.${this.session}`), '');
      this.hasJoined = true;
    } catch {
      // With a read-only home the request is still shown, and the hook never counts as the first.
    }
  }

  /** Hooks are ordered by process id, because two that start together can join in either order. */
  isFirst(): boolean {
    const others = this.list().filter(({ name }) => name.endsWith(this.session));
    return this.hasJoined && !others.some(({ pid }) => pid < this.pid && exists(pid));
  }

  leave(): void {
    if (this.hasJoined) this.remove(`${this.pid}.${this.session}`);
  }

  private list(): { name: string; pid: number }[] {
    const names = tryRead(() => fs.readdirSync(this.folder)) ?? [];
    return names.map((name) => ({ name, pid: Number.parseInt(name, 10) }));
  }

  private remove(name: string): void {
    fs.rmSync(path.join(this.folder, name), { force: true });
  }
}
