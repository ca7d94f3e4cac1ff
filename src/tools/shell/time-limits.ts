export const DEFAULT_TIMEOUT_SECONDS = 600;

/** One day. There must be some limit, since a timer cannot be set further ahead than about 24 days. */
export const MAX_TIMEOUT_SECONDS = 24 * 60 * 60;
