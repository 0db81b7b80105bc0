/** Names what changed and carries none of it, so it cannot show a reader more than they may fetch. */
export interface Change {
  /** Null when there are too many to name, or some may have been missed. */
  sessionIds: string[] | null;
  /** Something else may have changed too, such as an alert. */
  other?: true;
}

export const EVERYTHING: Change = { sessionIds: null, other: true };
