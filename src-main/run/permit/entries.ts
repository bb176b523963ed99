import { isScriptFailure } from '../../../src-shared/failure';
import { lettersOf } from '../../../src-shared/names';
import { CLIPBOARD, type Place } from '../../../src-shared/permit';
import { fromHome, isFileName, isPath } from '../../base/paths';
import type { AppWindow } from '../../ports/device';
import { hasScheme, placeOfAddress } from '../../screen/places/addresses';
import type { Sight } from '../../screen/sight';
import type { Files } from '../../script/files';

/** Without a scheme, `orders.csv` could be a host. These endings are taken for a file's. */
const FILE_ENDING =
  /\.([ct]sv|txt|md|log|json|xml|ya?ml|ini|conf|html?|pdf|rtf|docx?|xls[xm]?|pptx?|f?od[tspg]|png|jpe?g|gif|webp|svg|tiff?|bmp|heic|mp[34]|wav|mov|zip|tar|gz|eml|ics|vcf|js|ts|py|sh)$/i;

/** What an entry of a permit stands for. `doubt` says why that is nothing. */
export interface Meant {
  places: Place[];
  doubt?: string;
}

interface Surroundings {
  sight: Sight;
  files: Files;
  /** The open windows, with the one in front first. */
  windows: readonly AppWindow[];
}

/** An entry is an application's name, an address or a path, as a model, the user or a routine wrote it. */
export async function meantBy(written: string, around: Surroundings): Promise<Meant> {
  const { sight, files, windows } = around;
  const entry = sight.redactor.restored(written.trim());
  if (lettersOf(entry) === CLIPBOARD.name) return { places: [CLIPBOARD] };
  if (isPath(entry)) return { places: [await pathMeant(entry, files)] };
  const isApp = windows.some(({ app }) => app === entry) || sight.places.apps.known(entry) !== undefined;
  if (isApp) return appMeant(entry, around);
  if (!hasScheme(entry) && FILE_ENDING.test(entry))
    return entry.includes('/') ? { places: [await pathMeant(entry, files)] } : fileMeant(entry, files);
  const site = placeOfAddress(entry);
  if (site)
    return {
      places: [await files.real(hasScheme(entry) ? site : { ...site, name: site.name.replace(/^https/, 'http') })],
    };
  if (isFileName(entry)) return fileMeant(entry, files);
  const folder = await files.locate(entry);
  if (folder.place.kind === 'folder' && lettersOf(entry) !== '') return { places: [folder.place] };
  return appMeant(entry, around);
}

/** The reverse, for a routine. What cannot be written down is asked about again. */
export function entryOf({ kind, name }: Place, home: string): string | undefined {
  if (kind === 'search') return undefined;
  return kind === 'file' || kind === 'folder' ? fromHome(name, home) : name;
}

/** A path that does not exist yet is a folder to be made, unless it ends like a file's name. */
async function pathMeant(entry: string, files: Files): Promise<Place> {
  const { place, modified } = await files.locate(entry.replace(/[/\\]\*+(\.\w+)?$/, ''));
  return modified === undefined && !/\.\w+$/.test(place.name) ? { ...place, kind: 'folder' } : place;
}

async function fileMeant(name: string, files: Files): Promise<Meant> {
  const found = (await files.namesakes(name)).map(({ place }) => place);
  if (found.length <= 1) return { places: [found[0] ?? { kind: 'file', name }] };
  const paths = found.slice(0, 8).map((place) => JSON.stringify(place.name));
  return { places: [], doubt: `Several files are called ${JSON.stringify(name)}: ${paths.join(', ')}.` };
}

/** A browser stands for the site in its front window. */
async function appMeant(entry: string, { sight, windows }: Surroundings): Promise<Meant> {
  const { apps, pages } = sight.places;
  const isCalled = ({ app }: AppWindow): boolean => ` ${app} `.toLowerCase().includes(` ${entry} `.toLowerCase());
  const open = windows.find(({ app }) => lettersOf(app) === lettersOf(entry)) ?? windows.find(isCalled);
  const name = apps.known(entry)?.name ?? open?.app ?? (await installedAs(entry, sight));
  if (!apps.isBrowser(name)) return { places: [apps.placeOf(name)] };
  const window = windows.find(
    ({ app, kind }) => kind === 'normal' && (app === open?.app || apps.placeOf(app).name === name),
  );
  const place = window && pages.of(window)?.place;
  return place
    ? { places: [place] }
    : { places: [], doubt: `${name} is a browser, which is never permitted as a whole. Give a site’s address.` };
}

async function installedAs(entry: string, { device }: Sight): Promise<string> {
  try {
    return (await device.apps.find(entry)).name;
  } catch (error) {
    if (isScriptFailure(error)) return entry;
    throw error;
  }
}
