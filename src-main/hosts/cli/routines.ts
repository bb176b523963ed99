import type { Command } from 'commander';

export function addRoutines(_program: Command): void {}
