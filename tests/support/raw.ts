import { Blocklist } from '../../src-main/screen/blocklist';
import { fullText, listingOf } from '../../src-main/screen/listing';
import { fitted } from '../../src-main/screen/observer';
import { Redactor } from '../../src-main/screen/redactor';
import { Sight } from '../../src-main/screen/sight';
import type { Device } from '../../src-main/ports/device';

/** It reads no text from pixels. */
export function sightOn(device: Device, { blocked = [] as string[], secrets = {} } = {}) {
  const reader = { read: async () => [], close: async () => {} };
  return new Sight(device, reader, new Blocklist(blocked), new Redactor(Object.entries(secrets)));
}

/** What a model would be told. */
export async function listingIn(sight: Sight) {
  const scene = await sight.scan({}, new AbortController().signal);
  return fullText(listingOf(scene, { screen: scene.screen, image: fitted(scene.screen) }, sight, false));
}
