/** It answers no ping, so it is given this long to read its input. So is any other that cannot be asked. */
export const NO_PONG_MS = 100;
