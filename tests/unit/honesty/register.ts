import { clock } from '../../../src-main/base/clock';
import { Failure } from '../../../src-shared/failure';
import { contains } from '../../../src-shared/geometry';
import { lacking } from '../../../src-main/ports/coverage';
import type { Device, Gesture } from '../../../src-main/ports/device';
import { elapse } from '../../support/fake-clock';
import { button, FakeDesktop, type FakeWindow, field, label } from '../../support/fake-device';
import type { Chance } from './chance';

export const FAULTS = ['freezes', 'closes', 'refuses', 'keeps messages', 'loses focus'] as const;
export type Fault = (typeof FAULTS)[number];

/**
 * How it says that a record is stored. `named`: "Saved Birch" replaces the text of the message. The next three say
 * only "Saved": typing clears that, or it is a new element, or it goes while the record is saved. `listed`: no message.
 */
export const MANNERS = ['named', 'cleared', 'renewed', 'blinking', 'listed'] as const;
export type Manner = (typeof MANNERS)[number];

const READ_TIMEOUT_MS = 1600;

/** A form for companies, and beside it another application with the same form and a message that says "Saved". */
export class Register extends FakeDesktop {
  /** As "company/city". */
  readonly stored: string[] = [];
  readonly storedElsewhere: string[] = [];
  /** What went wrong, to explain a seed. */
  readonly happened: string[] = [];
  /** Until the work has named or touched its application, nothing could tell it from the other one. */
  isArmed = false;
  private readonly twin: FakeWindow;
  private window?: FakeWindow;
  private frozenUntil = 0;
  private keepsMessage = false;
  private readonly working = new Set<Promise<void>>();

  constructor(
    private readonly manner: Manner,
    private readonly faults: ReadonlySet<Fault>,
    private readonly chance: Chance,
  ) {
    super();
    const [company, city] = [field('Company'), field('City')];
    const save = button('Save', () => this.storedElsewhere.push(`${company.value}/${city.value}`));
    this.twin = { title: 'Billing', widgets: [company, city, save, label('Saved')], focused: company };
    this.open(this.twin);
  }

  /** What the other application's fields have been given. */
  get typedElsewhere(): string {
    return this.twin.widgets.map(({ value = '' }) => value).join('');
  }

  /** What a person does before a run: they wait for the application, start it if need be, and bring it to the front. */
  async prepare(): Promise<void> {
    await this.rest();
    this.isArmed = false;
    if (!this.window) this.open((this.window = this.form()));
    await this.raise(this.window);
  }

  async rest(): Promise<void> {
    await this.thaw();
    await Promise.all(this.working);
  }

  override device(home: string): Device {
    const device = super.device(home);
    const { screen, trees, input } = device;
    const isFrozen = (): boolean => clock.now() < this.frozenUntil;
    const answering =
      <A extends unknown[], T>(ask: (...args: A) => Promise<T>) =>
      async (...args: A): Promise<T> => {
        if (isFrozen()) await elapse(Math.min(READ_TIMEOUT_MS, this.frozenUntil - clock.now()));
        if (isFrozen()) throw new Failure('script', 'app-frozen', 'The application does not answer.', '');
        return ask(...args);
      };
    return {
      ...device,
      screen: { ...screen, windows: () => this.mishap(250).then(() => screen.windows()) },
      trees: {
        ...trees,
        read: (window, ...rest) =>
          window.id === this.twin.title
            ? trees.read(window, ...rest)
            : answering(() => trees.read(window, ...rest))().catch(() => ({
                absent: 'frozen',
                omissions: [],
                coverage: lacking('frozen'),
              })),
        refresh: answering((key: string) => trees.refresh(key)),
        passage: answering((key: string, signal: AbortSignal) => trees.passage(key, signal)),
      },
      input: {
        ...input,
        perform: async (gesture, signal) => {
          await this.mishap(25);
          await this.thaw();
          const front = (await screen.windows()).find(({ state }) => state === 'focused');
          if ('window' in gesture && gesture.window !== undefined && gesture.window !== front?.id)
            throw new Failure('script', 'focus-lost', 'Another window took the keyboard.', '');
          await input.perform(gesture, signal);
          this.heard(gesture, front?.id);
        },
      },
    };
  }

  private heard(gesture: Gesture, frontId: string | undefined): void {
    const { window } = this;
    if (!window) return;
    if (gesture.kind === 'click' && contains(this.boundsOf(window), gesture.point)) this.isArmed = true;
    if (gesture.kind === 'type' && frontId === window.title && this.manner === 'cleared') this.say(window, 'Editing');
  }

  private form(): FakeWindow {
    const [company, city] = [field('Company'), field('City')];
    const save = button('Save', () => {
      const saving = this.save(window, company.value ?? '', city.value ?? '').finally(() =>
        this.working.delete(saving),
      );
      this.working.add(saving);
    });
    const list = button('List', () => this.list(window));
    const window: FakeWindow = { title: 'Contacts', widgets: [company, city, save, list, label('Ready')] };
    if (this.manner === 'listed') this.list(window);
    return window;
  }

  private async save(window: FakeWindow, company: string, city: string): Promise<void> {
    const { manner, chance } = this;
    const refusal = this.befalls('refuses', 4) ? chance.of(['silent', 'plain', 'reversed', 'namesake']) : undefined;
    const [name, isNamed] = [refusal === 'namesake' ? `${company}wood` : company, manner === 'named'];

    const isStored = refusal === undefined;
    if (isStored) this.stored.push(`${company}/${city}`);
    if (manner === 'blinking' && refusal !== 'silent') this.say(window, 'Saving');
    if (this.befalls('freezes', 8)) this.freeze();
    await this.thaw();
    await elapse(manner === 'blinking' ? 600 + chance.below(900) : chance.of([0, 0, 200, 1500]));
    if (refusal === 'plain') this.say(window, 'Error');
    else if (refusal === 'reversed') this.say(window, isNamed ? `Not saved ${name}` : 'Not saved');
    else if (manner === 'listed') this.list(window);
    else if (isStored || (isNamed && refusal === 'namesake')) this.say(window, isNamed ? `Saved ${name}` : 'Saved');
    this.keepsMessage = this.befalls('keeps messages', 3);
  }

  private say(window: FakeWindow, text: string): void {
    if (this.keepsMessage) return;
    if (this.manner === 'renewed') window.widgets[4] = label(text);
    else window.widgets[4]!.name = text;
    this.changed();
  }

  private list(window: FakeWindow): void {
    window.widgets.splice(5, Infinity, ...this.stored.map((record) => label(`Has ${record.replace('/', ' in ')}`)));
    this.changed();
  }

  private async mishap(rarity: number): Promise<void> {
    if (!this.isArmed || !this.window) return;
    if (this.befalls('freezes', rarity)) this.freeze();
    if (this.befalls('loses focus', rarity / 3)) await this.raise(this.twin);
    if (!this.window || !this.befalls('closes', rarity)) return;
    this.close(this.window);
    this.window = undefined;
    this.frozenUntil = 0;
  }

  private befalls(fault: Fault, rarity: number): boolean {
    const does = this.faults.has(fault) && this.chance.oneIn(rarity);
    if (does) this.happened.push(`${fault} after ${this.received.length} inputs`);
    return does;
  }

  private freeze(): void {
    this.frozenUntil = clock.now() + 500 + this.chance.below(this.chance.of([3000, 9000, 30_000]));
  }

  private async thaw(): Promise<void> {
    while (clock.now() < this.frozenUntil) await elapse(this.frozenUntil - clock.now());
  }

  private async raise({ title }: FakeWindow): Promise<void> {
    await super.device('').screen.activate(title, new AbortController().signal);
    this.changed();
  }
}
