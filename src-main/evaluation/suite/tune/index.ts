import type { Half } from '../../task';
import { addSupplier } from './add-supplier';
import { cancelOrder } from './cancel-order';
import { enterInvoices } from './enter-invoices';
import { fetchReport } from './fetch-report';
import { fileScan } from './file-scan';
import { indentWithSpaces } from './indent-with-spaces';
import { readError } from './read-error';
import { runBackup } from './run-backup';
import { totalExpenses } from './total-expenses';
import { weeklyFigures } from './weekly-figures';

export const TUNE: Half = {
  easy: {
    'add-supplier': addSupplier,
    'fetch-report': fetchReport,
    'file-scan': fileScan,
    'total-expenses': totalExpenses,
    'read-error': readError,
  },
  hard: {
    'enter-invoices': enterInvoices,
    'weekly-figures': weeklyFigures,
    'run-backup': runBackup,
    'indent-with-spaces': indentWithSpaces,
    'cancel-order': cancelOrder,
  },
};
