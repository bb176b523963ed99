import { serveSystem } from '../native/services';

serveSystem(process.env, async () => (await import('./system')).windowsSystem(process.env));
