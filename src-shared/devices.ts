/** The user's own screen. */
export const DESKTOP = 'desktop';

/** Something that OSCAR can drive, or could after `unusable` is mended. */
export interface DeviceChoice {
  /** As `--device` takes it: a kind, or a kind and an address, such as `android:emulator-5554`. */
  id: string;
  kind: 'desktop' | 'virtual' | 'android';
  /** A phone's model. */
  name?: string;
  /** What is wrong, and what to do about it. */
  unusable?: string;
}
