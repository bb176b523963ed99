import path from 'node:path';
import { Failure } from '../../../src-shared/failure';
import type { Assistant } from '../../ports/assistant';
import { EXIT } from './exit';
import { print, printJson, save } from './output';

const SIGNS = { ok: '✓', warning: '!', failed: '✗' };

export async function observe(
  assistant: Assistant,
  { json, image: file }: { json?: boolean; image?: string },
): Promise<number> {
  const extension = path.extname(file ?? '').toLowerCase();
  if (!['', '.png', '.jpg', '.jpeg'].includes(extension)) {
    throw new Failure(
      'setup',
      'image-format',
      `A picture cannot be saved as ${extension}.`,
      'Give a file that ends in .png or .jpg.',
    );
  }
  const { elements, text, image, elapsedMs } = await assistant.observe();
  if (file !== undefined)
    await save(file, extension === '.png' ? await (await import('sharp')).default(image).png().toBuffer() : image);
  if (json) printJson({ elements, text, elapsedMs });
  else print(text);
  return EXIT.success;
}

export async function doctor(
  assistant: Assistant,
  { json, model }: { json?: boolean; model?: boolean },
): Promise<number> {
  const checks = [...(await assistant.diagnose()), ...(model ? [await assistant.testModel()] : [])];
  for (const check of checks) {
    if (json) printJson({ type: 'check', ...check });
    else print(`${SIGNS[check.status]} ${check.name}: ${check.detail}${check.remedy ? `\n    ${check.remedy}` : ''}`);
  }
  return checks.some(({ status }) => status === 'failed') ? EXIT.usage : EXIT.success;
}
