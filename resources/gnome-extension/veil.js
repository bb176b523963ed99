import Clutter from 'gi://Clutter';
import GObject from 'gi://GObject';
import St from 'gi://St';
import { describeMonitors } from './windows.js';

const EFFECT = 'oscar-veil';
/** The side of the mark. devices/wayland/frames.ts reads it and paints it over. */
const MARK_PX = 2;

/** A screen cast is painted apart from the monitors' own picture. This lets an actor into only one of the two. */
const OnlyOn = GObject.registerClass(
  { GTypeName: 'OscarOnlyOn' },
  class OnlyOn extends Clutter.Effect {
    _init(medium) {
      super._init();
      this.medium = medium;
    }

    vfunc_paint(node, context, flags) {
      const target = context.get_framebuffer();
      const isMonitor = this.actor.peek_stage_views().some((view) => view.get_framebuffer() === target);
      const isWanted = this.medium === 'monitors' ? isMonitor || this.actor.is_in_clone_paint() : !isMonitor;
      if (isWanted) super.vfunc_paint(node, context, flags);
    }
  },
);

/** Keeps OSCAR's windows out of its pictures and out of its pointer's way, while the person goes on seeing them. */
export class Veil {
  constructor(isOwn) {
    this.isOwn = isOwn;
    this.state = { isHidden: false, isPierced: false };
    // Not a weak one: the shell drops the object that stands for an actor once nothing holds it.
    this.pierced = new Set();
    this.marks = [];
    this.colour = 0;
    // A window gets a new actor each time that it is shown.
    this.handler = global.window_group.connect(addedSignal(), () => this.set(this.state));
    this.topHandler = global.top_window_group.connect(addedSignal(), () => this.set(this.state));
  }

  destroy() {
    global.window_group.disconnect(this.handler);
    global.top_window_group.disconnect(this.topHandler);
    this.set({ isHidden: false, isPierced: false });
  }

  set(state) {
    this.state = state;
    const actors = [global.window_group, global.top_window_group].flatMap((group) => group.get_children());
    for (const actor of actors.filter((each) => each.meta_window)) {
      const isOwn = this.isOwn(actor.meta_window);
      if (!isOwn || !state.isHidden) actor.remove_effect_by_name(EFFECT);
      else if (!actor.get_effect(EFFECT)) actor.add_effect_with_name(EFFECT, new OnlyOn('monitors'));
      this.pierce(actor, isOwn && state.isPierced);
    }
    if (!state.isPierced) this.pierced.clear();
    if (!state.isHidden) for (const mark of this.marks.splice(0)) mark.destroy();
  }

  pierce(actor, isPierced) {
    if (isPierced && actor.reactive) {
      this.pierced.add(actor);
      actor.reactive = false;
    } else if (!isPierced && this.pierced.delete(actor)) {
      actor.reactive = true;
      // Only after a layout does the shell look again at what lies under a resting pointer.
      actor.queue_relayout();
    }
    for (const child of actor.get_children()) this.pierce(child, isPierced);
  }

  /**
   * Gives the corner of each monitor's cast the next of six colours. A frame that has it was painted after this
   * call, and without OSCAR's windows.
   */
  mark() {
    this.colour = (this.colour % 6) + 1;
    const [blue, green, red] = [1, 2, 4].map((bit) => (this.colour & bit ? 255 : 0));
    const monitors = describeMonitors();
    for (const mark of this.marks.splice(monitors.length)) mark.destroy();
    for (const [index, { rect }] of monitors.entries()) {
      if (!this.marks[index]) {
        this.marks[index] = new St.Widget({ width: MARK_PX, height: MARK_PX, effect: new OnlyOn('casts') });
        global.stage.add_child(this.marks[index]);
      }
      this.marks[index].set({ x: rect.x, y: rect.y, style: `background-color: rgb(${red}, ${green}, ${blue});` });
    }
    return this.colour;
  }
}

function addedSignal() {
  return GObject.signal_lookup('child-added', Clutter.Actor) ? 'child-added' : 'actor-added';
}
