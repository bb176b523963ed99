import { serveSystem } from '../native/services';
import { loadLibrary } from '../trees/native/ax/xa11y';

serveSystem(process.env, async () => (await import('./system')).macosSystem(process.env, loadLibrary));
