/** A change has only ids and no data, so it cannot show readers anything that they may not fetch. */
export interface Change {
  /** This is null if there are too many sessions to list, or if some changes may have been missed. */
  sessionIds: string[] | null;
  /** Something else may have changed too, such as an alert. */
  other?: true;
}

export const EVERYTHING: Change = { sessionIds: null, other: true };
