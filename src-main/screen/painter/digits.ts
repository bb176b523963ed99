import type { Size } from '../../../src-shared/geometry';
import { type Box, type Colour, type Raster } from './raster';

/** The digits 0 to 9 side by side, a space between each two. The wasm build of sharp has no fonts. */
export interface Font extends Size {
  rows: string[];
  padding: number;
}

function font(padding: number, rows: string[]): Font {
  return { rows, padding, width: rows[0]?.indexOf(' ') ?? 0, height: rows.length };
}

export const REGULAR = font(2, [
  '.####. ..##.. .####. .####. ...##. ###### ..###. ###### .####. .####.',
  '##..## .###.. ##..## ##..## ..###. ##.... .##... ....## ##..## ##..##',
  '##..## ####.. ....## ....## ..###. ##.... ##.... ....## ##..## ##..##',
  '##..## ..##.. ....## ....## .#.##. #####. #####. ...##. ##..## ##..##',
  '##..## ..##.. ...##. ..###. .#.##. ....## ##..## ...##. .####. ##..##',
  '##..## ..##.. ..##.. ....## #..##. ....## ##..## ..##.. ##..## .#####',
  '##..## ..##.. .##... ....## ###### ....## ##..## ..##.. ##..## ....##',
  '##..## ..##.. ##.... ##..## ...##. ##..## ##..## .##... ##..## ...##.',
  '.####. ###### ###### .####. ...##. .####. .####. .##... .####. .###..',
]);

export const COMPACT = font(1, [
  '.##. ..#. .##. ###. ...# #### .##. #### .##. .##.',
  '#..# .##. #..# ...# ..## #... #... ...# #..# #..#',
  '#..# #.#. ...# ...# .#.# ###. #... ...# #..# #..#',
  '#..# ..#. ..#. .##. #..# ...# ###. ..#. .##. .###',
  '#..# ..#. .#.. ...# #### ...# #..# ..#. #..# ...#',
  '#..# ..#. #... ...# ...# #..# #..# .#.. #..# ...#',
  '.##. ..#. #### ###. ...# .##. .##. .#.. .##. .##.',
]);

export function tagSize(id: number, { width, height, padding }: Font): Size {
  return { width: String(id).length * (width + 1) - 1 + 2 * padding, height: height + 2 * padding };
}

/** The tag must lie on the picture. */
export function drawNumber({ rgb, width }: Raster, tag: Box, id: number, face: Font, colour: Colour): void {
  const advance = face.width + 1;
  Array.from(String(id), Number).forEach((digit, place) => {
    const left = tag.x + face.padding + place * advance;
    face.rows.forEach((row, y) => {
      for (let x = 0; x < face.width; x++) {
        if (row[digit * advance + x] !== '#') continue;
        const at = ((tag.y + face.padding + y) * width + left + x) * 3;
        rgb[at] = colour[0];
        rgb[at + 1] = colour[1];
        rgb[at + 2] = colour[2];
      }
    });
  });
}
