import path from 'node:path';
import { filled, handleFrom, kernel, security, textFrom, uint32, user } from './win32';

const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const TOKEN_QUERY = 8;
const TOKEN_ELEVATION = 20;

export function pidOf(window: number): number {
  return filled(4, (pid) => user.GetWindowThreadProcessId(window, pid)).readUInt32LE();
}

function opened<T>(pid: number, ask: (process: number) => T): T | undefined {
  const handle = kernel.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
  if (!handle) return undefined;
  try {
    return ask(handle);
  } finally {
    kernel.CloseHandle(handle);
  }
}

/** Such as "notepad": the same in every language. */
export function programOf(pid: number): string {
  const file = opened(pid, (handle) =>
    textFrom((name, size) => kernel.QueryFullProcessImageNameW(handle, 0, name, uint32(size))),
  );
  return path.win32.parse(file ?? '').name;
}

/** A process whose token we may not even read stands above us too. */
export function isElevated(pid: number): boolean {
  const answer = opened(pid, (handle) => {
    const token = handleFrom((out) => security.OpenProcessToken(handle, TOKEN_QUERY, out));
    if (!token) return true;
    const elevation = filled(4, (info) => security.GetTokenInformation(token, TOKEN_ELEVATION, info, 4, uint32(0)));
    kernel.CloseHandle(token);
    return elevation.readUInt32LE() !== 0;
  });
  return answer ?? true;
}
