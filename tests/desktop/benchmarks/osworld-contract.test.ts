import { osworldDriver } from '../../../src-main/devices/osworld/index';
import { startMachine } from '../../support/benchmarks/osworld-machine';
import { deviceContract } from '../../support/contract';
import { gtkWindows } from '../../support/contract-gtk';

deviceContract(
  "OSWorld's server",
  async () => {
    const machine = await startMachine();
    const device = await osworldDriver(machine.url).connect();
    return { ...gtkWindows(machine), device, stop: () => device.close().finally(() => machine.stop()) };
  },
  ['redraws'],
);
