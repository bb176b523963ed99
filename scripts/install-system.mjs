// Installs the system packages that the tests need, and nothing else.
import { main } from './setup/steps.mjs';
import { allPackages, installSystemPackages } from './setup/system-packages.mjs';

await main(() => installSystemPackages(allPackages()));
