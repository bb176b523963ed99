import { ancestors, type Control, pageOf, type WindowView } from '../screen/control';

export interface TypedField {
  control: Control;
  /** For messages. */
  label: string;
  /** All that it is to hold. */
  text: string;
  accepts(now: string): boolean;
  /** The keys of what showed before the typing. */
  known: ReadonlySet<string>;
  /** It came up to be typed into, as an editor in a list does, and may close when it is left. */
  isPassing: boolean;
  /** It was seen to keep its value after it had lost the keyboard. */
  wasLeft: boolean;
  /** How often the person had had the run in their own hands when it was typed into. */
  pauses: number;
}

/** No form has more. */
const MAX_FIELDS = 200;

/** The fields that a run has typed into and not yet saved. */
export class TypedFields {
  /** The window as it was before the last step. */
  lastView?: WindowView;
  /** How many of the run's holds only asked about a step. In any other the person may have used a field. */
  approvals = 0;
  private fields: TypedField[] = [];

  add(view: WindowView, field: Pick<TypedField, 'control' | 'label' | 'text' | 'accepts' | 'pauses'>): void {
    const { control } = field;
    const known = new Set(view.controls.flatMap(({ key, visible }) => (visible ? key : [])));
    const others = this.fields.filter((one) => one.control.key !== control.key).slice(1 - MAX_FIELDS);
    const isPassing = this.fields.find((one) => one.control.key === control.key)?.isPassing ?? this.isPassing(control);
    this.fields = [...others, { ...field, known, isPassing, wasLeft: false }];
  }

  /** The latest comes last. */
  in(windowId: string): TypedField[] {
    return this.fields.filter(({ control }) => control.window.id === windowId);
  }

  drop(...keys: string[]): void {
    this.fields = this.fields.filter(({ control }) => !keys.includes(control.key));
  }

  private isPassing(control: Control): boolean {
    const around = ancestors(control);
    const holder = around.find(({ role }) => /^(form|dialog|row|cell|listitem|treeitem)$/.test(role));
    if (!control.states.includes('focused') || holder?.role === 'form' || holder?.role === 'dialog') return false;
    if (!this.lastView) return holder !== undefined || control.name === '';
    const wasThere = ({ key }: Control): boolean => this.lastView?.controls.some((one) => one.key === key) === true;
    return !wasThere(control) && wasThere(pageOf(control) ?? around.at(-1) ?? control);
  }
}
