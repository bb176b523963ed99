import { serve } from '../native/helper';
import { servicesOf } from '../native/services';

serve(async () => servicesOf((await import('./system')).windowsSystem()));
