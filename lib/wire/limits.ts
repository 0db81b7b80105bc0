/** The version of the batch format. A server accepts every version up to its own. */
export const WIRE_VERSION = 1;

export const AGENT_PATH = '/api/v1/agent';
export const INGEST_PATH = '/api/v1/ingest';
export const OUTCOMES_PATH = '/api/v1/outcomes';

export const MAX_BODY_BYTES = 8 * 2 ** 20;
export const MAX_INFLATED_BYTES = 32 * 2 ** 20;
export const MAX_BATCH_EVENTS = 5000;
export const MAX_BATCH_PARTS = 1000;

/** An agent splits a batch whose JSON is longer than half of `MAX_BODY_BYTES`, and a value takes at least two characters. */
export const MAX_JSON_VALUES = MAX_BODY_BYTES / 4;

/** The items of one list or object. An agent cuts a tool's input before it has 32,000. */
export const MAX_ITEMS_IN_VALUE = 40_000;

/** Ids and names, in UTF-16 code units. */
export const MAX_NAME_LENGTH = 256;
export const MAX_LIST_LENGTH = 2000;
export const MAX_LABELS = 32;

/** How often an agent reports a source that has nothing new. */
export const HEARTBEAT_MS = 5000;
