// The only way to read or write stored events and their content. The linter keeps other folders away from `store/` and
// from its tables, so the way that events are stored can change without touching anything outside this folder.

export { COMPACTION_STEP, compactSession } from './store/compact';
export { loadContents, loadTextStarts } from './store/contents';
export { dropEvents, droppedAmong } from './store/drop';
export { loadEventsAfter, loadEventsByKey, loadKeysBySeq } from './store/events';
export { expireContent } from './store/expire';
export { type FoundEvents, findErrors, findText, type SeqRange } from './store/find';
export { loadInits } from './store/inits';
export { loadEventPage, loadPauses, type Pause, seqBefore } from './store/pages';
export { countPending, deletePending, loadPending, storePending } from './store/pending';
export { retryEvents } from './store/retries';
export { hasMatchingText, loadMatches, type Match, sessionsWithText, sessionsWithWords } from './store/search';
export { loadEventStorage, measureContent, measureEvents, shrinkIndexes } from './store/size';
export {
  canBePacked,
  insertCallChunks,
  loadToolCalls,
  storeCallRows,
  type ToolCall,
  takeCalls,
  toolCallsOf,
  unpackCalls,
} from './store/tool-calls';
export { type ContentPlan, deleteContent, storeContent } from './store/write-contents';
export { deleteEvents, storeEvents, type TimelineWrite } from './store/write-events';
