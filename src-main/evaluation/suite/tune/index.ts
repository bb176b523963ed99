import type { Half } from '../half';
import { addSupplier } from './add-supplier';

export const TUNE: Half = { easy: { 'add-supplier': addSupplier }, hard: {} };
