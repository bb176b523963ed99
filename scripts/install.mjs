// Installs the npm packages alone, for linting and type checking.
import { installNodePackages } from './setup/project.mjs';
import { main } from './setup/steps.mjs';

await main(installNodePackages);
