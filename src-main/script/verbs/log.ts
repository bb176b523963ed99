import { defineVerb } from '../verb';

export default defineVerb({
  name: 'log',
  signature: '(...values: unknown[]): void',
  doc: 'Prints values.',
  effects: [{ kind: 'changes', on: 'log' }],
  run({ progress, secrets }, values) {
    const texts = values.map((value) => (typeof value === 'string' ? value : String(JSON.stringify(value))));
    progress.log(secrets.shown(texts.join(' ')));
  },
});
