// What a tool call produced. It holds counts, hashes and links, so it is sent even when content is not.
import { z } from 'zod';
import { count, listOf, name } from './fields';
import { MAX_NAME_LENGTH } from './limits';

const edit = z.object({
  /** A keyed hash of the file's path, so that several edits of one file count as one file. */
  fileHash: name,
  added: count,
  removed: count,
  /** The CLI gave no patch, so the lines were counted in the call's input. */
  isEstimate: z.boolean().optional(),
});

const commits = z.object({ count, isAmend: z.boolean().optional() });

const pullRequest = z.object({
  url: z.url({ protocol: /^https?$/ }).max(MAX_NAME_LENGTH),
  /** The branch that it was opened from. It is absent if the call only changed or commented on it. */
  branchHash: name.optional(),
});

export const callOutputSchema = z.object({
  edit: edit.optional(),
  commits: commits.optional(),
  /** The branch that the call committed to or pushed. Its hash has no key, so that all hosts give the same one. */
  branchHash: name.optional(),
  /** A bad link must not cost the event its other facts. */
  pullRequests: listOf(pullRequest).optional().catch(undefined),
});

export type CallOutput = z.infer<typeof callOutputSchema>;
export type FileEdit = z.infer<typeof edit>;
export type PullRequestLink = z.infer<typeof pullRequest>;
