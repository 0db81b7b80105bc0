/** A change has only ids and no data, so it cannot show readers anything that they may not fetch. */
export interface Change {
  /** This is null if there are too many sessions to list, or if some changes may have been missed. */
  sessionIds: string[] | null;
  /** Something else may have changed too, such as an alert. */
  other?: true;
  /** The sessions have only gone on running. This concerns all projects, so it is not sent to pages. */
  isProgress?: true;
}

export const EVERYTHING: Change = { sessionIds: null, other: true };

const MAX_LISTED_SESSIONS = 200;

export function combine(a: Change | undefined, b: Change): Change {
  const known = a ? a.sessionIds : [];
  const sessionIds = known && b.sessionIds && [...new Set([...known, ...b.sessionIds])];
  return {
    sessionIds: sessionIds && sessionIds.length <= MAX_LISTED_SESSIONS ? sessionIds : null,
    other: a?.other ?? b.other,
    isProgress: a ? a.isProgress && b.isProgress : b.isProgress,
  };
}
