/** What code needs to know about a request to describe a session or an alert. */
export interface ReadContext {
  publicUrl: string;
  now: number;
  /** If this is false, prompts, commands and output are not even loaded. */
  seesContent: boolean;
}
