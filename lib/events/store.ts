// The only way to read or write stored events and their content. The linter keeps other folders away from `store/` and
// from its tables, so the way that events are stored can change without touching anything outside this folder.
export { deleteContent, loadContents, loadTextStarts, storeContent } from './store/contents';
export { deleteEvents, loadAllEvents, loadEventsByKey, loadKeysBySeq, storeEvents } from './store/events';
export { expireContent } from './store/expire';
export { type FoundEvents, findErrors, findText, type SeqRange } from './store/find';
export { loadEventPage, loadPauses, type Pause, seqBefore } from './store/pages';
export { retryEvents } from './store/retries';
export { hasMatchingText, loadMatches, type Match, sessionsWithText } from './store/search';
export { loadEventStorage } from './store/size';
