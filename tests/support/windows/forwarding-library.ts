const [SECTION_ADDRESS, SECTION_OFFSET, SIZE] = [0x1000, 0x200, 0x200];

/** A 64-bit DLL without code, whose one export stands for a function of another, such as `advapi32.SystemFunction036`. */
export function forwardingLibrary(name: string, target: string): Buffer {
  const file = Buffer.alloc(SECTION_OFFSET + SIZE);
  const put = (offset: number, ...values: number[]) =>
    values.forEach((value, index) => file.writeUInt32LE(value, offset + 4 * index));
  file.write('MZ');
  put(0x3c, 0x40);
  // The PE header: x86-64, one section, a library.
  put(0x40, 0x4550, 0x1_8664, 0, 0, 0, 0x2022_00f0);
  // The optional header: its kind; base and alignments; versions, sizes and subsystem; and the export directory's place.
  put(0x58, 0x20b);
  put(0x70, 0x8000_0000, 1, 0x1000, 0x200, 6, 0, 6, 0, 0x2000, SECTION_OFFSET, 0, 0x0160_0003);
  put(0xc4, 16, SECTION_ADDRESS, SIZE);
  file.write('.edata', 0x148);
  put(0x150, SIZE, SECTION_ADDRESS, SIZE, SECTION_OFFSET, 0, 0, 0, 0x4000_0040);
  // The directory, then its tables of addresses, names and ordinals. An address inside the directory is a forward.
  const inside = (...offsets: number[]) => offsets.map((offset) => SECTION_ADDRESS + offset);
  put(SECTION_OFFSET + 12, ...inside(0x40), 1, 1, 1, ...inside(0x28, 0x2c, 0x30, 0x80, 0x40));
  file.write(name, SECTION_OFFSET + 0x40);
  file.write(target, SECTION_OFFSET + 0x80);
  return file;
}
