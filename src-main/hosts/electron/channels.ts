export const CALL_CHANNEL = 'oscar:call';
export const PUSH_CHANNEL = 'oscar:push';
