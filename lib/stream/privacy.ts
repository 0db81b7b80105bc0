// All content passes through this file before it is spooled or sent.
import { createHmac } from 'node:crypto';
import type { Context, WireEvent } from '@/lib/wire/event';
import type { Meta } from '@/lib/wire/meta';
import { storableName } from '@/lib/wire/text';
import type { Translation } from './messages/translation';
import { redact } from './redact';
import { Scrubber } from './scrub';
import { scrubRequest } from './scrub-request';
import { commandOfCall } from './tool-input';

export type ContentMode = 'full' | 'none';

/** Transcripts are people's own conversations, so their text stays on the host unless it is asked for. */
const DEFAULT_CONTENT: Record<WireEvent['origin'], ContentMode> = {
  stream: 'full',
  transcript: 'none',
  observer: 'full',
};

export interface Privacy {
  content?: ContentMode;
  patterns: RegExp[];
  /** Only the host knows this key, so that a short command cannot be guessed from its hash. */
  hashKey: string;
}

export const keyedHash = (text: string, key: string): string =>
  createHmac('sha256', key).update(text).digest('base64url').slice(0, 16);

/** A model rewords a command's description as it tries again, so only the command counts. */
function hashOf(tool: string, input: unknown, key: string): string | undefined {
  try {
    return keyedHash(JSON.stringify(commandOfCall(tool, input) ?? input), key);
  } catch {
    // The input is nested too deeply to serialise.
    return undefined;
  }
}

const safeName = (name: string, { patterns }: Privacy): string => storableName(redact(name, patterns));

/**
 * Names are redacted too, because people choose the names of servers, tools and hooks, and an error can quote a URL.
 */
function protectMeta({ meta, content }: Translation, privacy: Privacy): Meta {
  const safe = (name: string): string => safeName(name, privacy);
  switch (meta.kind) {
    case 'assistant':
      return {
        ...meta,
        calls: meta.calls.map((call, index) => ({
          ...call,
          name: safe(call.name),
          inputHash: hashOf(call.name, content?.inputs?.[index]?.input, privacy.hashKey),
        })),
      };
    case 'init':
      return {
        ...meta,
        tools: meta.tools.map(safe),
        mcpServers: meta.mcpServers.map((server) => ({ ...server, name: safe(server.name) })),
        mcpErrors: meta.mcpErrors.map(safe),
        plugins: meta.plugins.map(safe),
        pluginErrors: meta.pluginErrors.map(safe),
      };
    case 'result':
      return { ...meta, denials: meta.denials.map((denial) => ({ ...denial, tool: safe(denial.tool) })) };
    case 'notice':
      return { ...meta, servers: meta.servers?.map((server) => ({ ...server, name: safe(server.name) })) };
    case 'denial':
      return { ...meta, tool: safe(meta.tool) };
    case 'wait':
      return meta.tool === undefined
        ? meta
        : {
            ...meta,
            tool: safe(meta.tool),
            inputHash: hashOf(meta.tool, content?.inputs?.[0]?.input, privacy.hashKey),
          };
    case 'hook':
      return { ...meta, name: safe(meta.name) };
    default:
      return meta;
  }
}

export function protectContext({ project, branch, ...context }: Context, privacy: Privacy): Context {
  const isGiven = context.projectFrom === 'flag';
  return {
    ...context,
    project: project && !isGiven ? safeName(project, privacy) : project,
    branch: branch && safeName(branch, privacy),
  };
}

export function protect(
  translation: Translation,
  origin: WireEvent['origin'],
  privacy: Privacy,
): Pick<WireEvent, 'meta' | 'content' | 'withheld'> {
  const meta = protectMeta(translation, privacy);
  const { content } = translation;
  if (!content || Object.values(content).every((value) => value === undefined)) return { meta };
  const mode = privacy.content ?? DEFAULT_CONTENT[origin];
  if (mode === 'none') return { meta, withheld: 'setting' };
  if (meta.kind !== 'wait') return { meta, content: new Scrubber(privacy.patterns).content(content) };
  const { isPartial, ...scrubbed } = scrubRequest(content, privacy.patterns);
  return { meta: { ...meta, isPartial: isPartial || undefined }, ...scrubbed };
}
