import fs from 'node:fs';
import path from 'node:path';
import { foldUnknowns } from '@/lib/sessions/fold/unknowns';
import { isKnownType } from '@/lib/stream/known';
import { translate } from '@/lib/stream/messages/translate';
import { isMessage, parseJson } from '@/lib/stream/raw';

const ADVICE = {
  message: (name) => `- the message type "${name}": read it in lib/stream/messages/, or list it in lib/stream/known.ts`,
  ending: (name) => `- the terminal reason "${name}": give it a status in lib/sessions/status/endings.ts`,
};

function transcriptRows(configFolder) {
  const folder = path.join(configFolder, 'projects');
  return (fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [])
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => fs.readFileSync(path.join(folder, name), 'utf8').split('\n'))
    .map(parseJson)
    .filter(isMessage);
}

/** Returns a line of advice for each thing in the events, or in the folder's transcripts, that Runvigil does not know. */
export function unknownsIn(events, configFolder) {
  return [...events, ...transcriptRows(configFolder).flatMap((row) => translate(row) ?? [])]
    .reduce((unknowns, { meta }) => foldUnknowns(unknowns, meta), [])
    .filter(({ kind, name }) => kind !== 'message' || !isKnownType(name))
    .map(({ kind, name }) => ADVICE[kind](name));
}
