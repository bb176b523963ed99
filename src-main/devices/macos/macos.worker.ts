import { serve } from '../native/helper';
import { servicesOf } from '../native/services';
import { loadLibrary } from '../native/xa11y';

serve(async () => servicesOf((await import('./system')).macosSystem(loadLibrary)));
