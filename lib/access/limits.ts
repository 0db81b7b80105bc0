// Pages use these too, so this file must not import server code.
export const MIN_PASSWORD_LENGTH = 12;
export const MAX_PASSWORD_LENGTH = 128;
export const INVITATION_DAYS = 7;
