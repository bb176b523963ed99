import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge, Push } from '../../../src-shared/bridge';
import { CALL_CHANNEL, PUSH_CHANNEL } from './channels';

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  listen: (listener) => void ipcRenderer.on(PUSH_CHANNEL, (_event, push: Push) => listener(push)),
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld('oscar', bridge);
