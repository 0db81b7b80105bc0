// Generates seeded sessions in the CLI's own format, across 20 projects and with tool output of realistic size.
import fs from 'node:fs';
import path from 'node:path';
import { folderOf, PROJECTS, type Project } from '@/cli/demo/fleet';
import { Random } from '@/cli/demo/random';
import { SimulatedCli } from '@/cli/demo/simulated-cli';
import { ANSWER, type ToolUse, workOn } from '@/cli/demo/work';
import { SECOND } from '@/lib/base/time';

const FLEET_PROJECTS: Project[] = ['', '-eu', '-us', '-next'].flatMap((suffix) =>
  PROJECTS.map((project) => ({ ...project, name: project.name + suffix })),
);

const words = new Random('words');
const NAMES = Array.from({ length: 3000 }, () =>
  words.hex(words.between(4, 10)).replace(/\d/g, (digit) => 'tnroslimup'.charAt(Number(digit))),
);
const SOURCE = Array.from(
  { length: 5000 },
  () => `  const ${words.pick(NAMES)} = ${words.pick(NAMES)}(${words.pick(NAMES)}, ${words.between(0, 999)});`,
);

/** These lengths are in lines. Most output is short, and a file that is read is long. */
const OUTPUT_LENGTHS = [0, 0, 0, 2, 5, 10, 20, 40, 80, 200];

/** Generates one session's output, a step at a time. */
export class Session {
  readonly cli: SimulatedCli;
  private steps = 0;
  /** Makes every output this many times as long. */
  verbosity = 1;

  /** With no `clock`, its lines are stamped with the real time. */
  constructor(
    private readonly random: Random,
    public clock?: number,
    project = random.pick(FLEET_PROJECTS),
  ) {
    this.cli = new SimulatedCli(project, 'build-01', random, () => this.clock ?? Date.now());
  }

  begin(title = this.random.pick(this.cli.project.prompts)): string {
    return this.cli.init() + this.cli.prompt(title);
  }

  /** Returns a tool call and its result. */
  step(): string {
    const { cli, random } = this;
    const use = workOn(`src/${random.pick(NAMES)}.ts`)[this.steps++ % 5] as ToolUse;
    const from = random.between(0, SOURCE.length);
    const output = [use.output, ...SOURCE.slice(from, from + this.verbosity * random.pick(OUTPUT_LENGTHS))].join('\n');
    const call = (cli.isContextFull ? cli.compaction() : '') + cli.call(use);
    if (this.clock !== undefined) this.clock += random.between(2, 30) * SECOND;
    return call + cli.toolResult({ ...use, output });
  }

  end(hasFailed = false): string {
    return (
      this.cli.answer(ANSWER) +
      this.cli.result(hasFailed ? { subtype: 'error_max_turns', is_error: true, terminal_reason: 'max_turns' } : {})
    );
  }

  /** Returns a whole session. By default it averages 20 requests, and so 42 events. One session in twenty fails. */
  whole(steps = this.random.between(4, 34)): string {
    return (
      this.begin() +
      Array.from({ length: steps }, () => this.step()).join('') +
      this.end(this.random.between(1, 20) === 1)
    );
  }
}

/** Writes a file for each session, with start times spread evenly over the `spanMs` before now. */
export function writeSessions(
  folder: string,
  seed: string,
  count: number,
  spanMs: number,
  rewrite = (log: string, _session: Session): string => log,
): void {
  const random = new Random(seed);
  const first = Date.now() - spanMs - 1200 * SECOND;
  for (let index = 0; index < count; index++) {
    const session = new Session(random, first + Math.round((index * spanMs) / count));
    fs.writeFileSync(path.join(folder, `${session.cli.sessionId}.jsonl`), rewrite(session.whole(), session));
  }
}

/** Rewrites a stream as the transcript that Claude Code saves, in which a tool's output appears twice. */
export function asTranscript(log: string, { cli }: Session, overrides: object = {}): string {
  const rows = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ message }) => message);
  const common = {
    isSidechain: false,
    userType: 'external',
    entrypoint: 'cli',
    cwd: folderOf(cli.project),
    version: '2.1.358',
    gitBranch: 'main',
  };
  return rows
    .map(({ session_id: sessionId, isReplay: _isReplay, ...row }, index) => {
      const more =
        row.type === 'assistant'
          ? { requestId: `req_${row.uuid}` }
          : { toolUseResult: { stdout: row.message.content[0].content } };
      return `${JSON.stringify({ parentUuid: rows[index - 1]?.uuid ?? null, ...common, sessionId, ...row, ...more, ...overrides })}\n`;
    })
    .join('');
}
