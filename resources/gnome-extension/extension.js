// The entry for GNOME 45 and later.
import * as Main from 'resource:///org/gnome/shell/ui/main.js';
import { getInputSourceManager } from 'resource:///org/gnome/shell/ui/status/keyboard.js';
import { Service } from './service.js';

export default class Oscar {
  enable() {
    this.service = new Service(Main, getInputSourceManager());
  }

  disable() {
    this.service?.destroy();
    this.service = undefined;
  }
}
