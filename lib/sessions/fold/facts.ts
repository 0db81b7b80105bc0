import type { AllKeys } from '@/lib/base/all-keys';
import { FIRST_PARTY, providerIn } from '@/lib/costs/providers';
import { capabilitiesOfEvent } from '@/lib/events/capabilities';
import type { SessionEvent } from '@/lib/events/event';
import { projectRank } from '@/lib/events/merge';
import { canonicalModel } from '@/lib/pricing/models';
import type { Context } from '@/lib/wire/event';
import { foldTimes, type Times } from './times';

/** What describes a session, such as its project, model and title. What it is doing is in `Work`. */
export interface Facts extends Context {
  times: Times;
  model?: string;
  provider?: string;
  initKey?: string;
  /** The event whose text names the session: a title that the CLI gave it, else its first prompt. */
  titleKey?: string;
  /** The last message of the main loop, which ties a saved total to its place in the conversation. */
  lastMessageId?: string;
}

function withContext(facts: Facts, context: Context): Facts {
  const { project, projectFrom } = projectRank(context.projectFrom) > projectRank(facts.projectFrom) ? context : facts;
  return {
    ...facts,
    project,
    projectFrom,
    branch: context.branch ?? facts.branch,
    version: context.version ?? facts.version,
    unattended: context.unattended ?? facts.unattended,
  };
}

function withMeta(facts: Facts, { meta, key }: SessionEvent): Facts {
  switch (meta.kind) {
    case 'init': {
      const model = meta.model ? canonicalModel(meta.model) : facts.model;
      return { ...facts, initKey: key, model, version: meta.version ?? facts.version };
    }
    case 'assistant':
      return meta.model ? { ...facts, model: canonicalModel(meta.model), lastMessageId: meta.messageId } : facts;
    case 'title':
      return { ...facts, titleKey: key };
    default:
      return facts;
  }
}

function isPrompt({ meta }: SessionEvent): boolean {
  if (meta.kind === 'control') return meta.action === 'message' && meta.outcome === 'done' && !meta.isDeferred;
  return meta.kind === 'user' ? meta.role === 'prompt' : meta.kind === 'launch' && meta.hasPrompt;
}

/** The CLI calls any gateway first party, so that does not replace a provider that an id has shown. */
function providerAfter(before: string | undefined, { meta }: SessionEvent): string | undefined {
  const shown = providerIn(meta);
  return shown === FIRST_PARTY ? (before ?? shown) : (shown ?? before);
}

/** One run that an older agent read leaves the output of the whole session unknown. */
function reportsOutputAfter(before: boolean | undefined, event: SessionEvent): boolean | undefined {
  if (!event.context || !capabilitiesOfEvent(event).hasConversation) return before;
  return before !== false && event.context.reportsOutput === true;
}

export function foldFacts(before: Facts | undefined, event: SessionEvent): Facts {
  const timed: AllKeys<Facts> = {
    project: before?.project,
    projectFrom: before?.projectFrom,
    branch: before?.branch,
    version: before?.version,
    unattended: before?.unattended,
    model: before?.model,
    initKey: before?.initKey,
    titleKey: before?.titleKey,
    lastMessageId: before?.lastMessageId,
    times: foldTimes(before?.times, event),
    provider: providerAfter(before?.provider, event),
    reportsOutput: reportsOutputAfter(before?.reportsOutput, event),
  };
  const facts = event.context ? withContext(timed, event.context) : timed;
  if (event.subagent) return facts;
  return !facts.titleKey && isPrompt(event) ? { ...facts, titleKey: event.key } : withMeta(facts, event);
}
