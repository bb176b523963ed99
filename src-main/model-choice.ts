import { type Diagnosis, Failure } from '../src-shared/failure';
import type { KeySource, Settings } from '../src-shared/settings';
import { type Environment, keyFor, noKey, overridden } from './configuration';
import { diagnosis } from './diagnosis';
import { createAnthropicModel, isAnthropicAddress } from './models/anthropic';
import type { Assistant, RunOrder } from './ports/assistant';
import type { Model } from './ports/model';
import { API_KEY } from './ports/storage';

const TEST_TIMEOUT_MS = 60_000;

/** Which model is called, at which address and with which key. */
export class ModelChoice {
  constructor(
    private readonly env: Environment,
    private readonly stores: Pick<Assistant, 'settings' | 'vault'>,
  ) {}

  /** The saved settings under the environment's. */
  async settings(): Promise<Settings> {
    return overridden((await this.stores.settings.load()).settings, this.env);
  }

  async effective(): Promise<{ settings: Settings; key: KeySource }> {
    const settings = await this.settings();
    return { settings, key: (await this.keyOf(settings))?.from ?? 'none' };
  }

  async keyName(): Promise<string> {
    return API_KEY;
  }

  /** The keys to keep off the screen and the record where no model is called, found without waking the keyring. */
  get keysAtHand(): string[] {
    return [this.env.OSCAR_API_KEY ?? ''];
  }

  /** Nothing when no model is set up. */
  async ifSetUp(): Promise<Model | undefined> {
    const settings = await this.settings();
    const found = await this.keyOf(settings);
    return found && modelWith(settings, found.key);
  }

  /** A script gets no model. A routine runs without one, also if the keyring fails. */
  async forOrder({ script, routine }: RunOrder, settings: Settings): Promise<{ model?: Model; keys: string[] }> {
    if (script || routine?.repair === false) return { keys: this.keysAtHand };
    const found = routine ? await this.keyOf(settings).catch(() => undefined) : await this.keyOf(settings);
    if (!found && !routine) throw noKey();
    return found ? { model: modelWith(settings, found.key), keys: [found.key] } : { keys: this.keysAtHand };
  }

  /** The model, and the variables with which an Assistant in another home calls the same one. */
  async pinned(): Promise<{ model: Model; variables: Environment }> {
    const settings = await this.settings();
    const found = await this.keyOf(settings);
    if (!found) throw noKey();
    const variables = { OSCAR_API_KEY: found.key, OSCAR_BASE_URL: settings.baseUrl, OSCAR_MODEL: settings.model };
    return { model: modelWith(settings, found.key), variables };
  }

  async diagnose(): Promise<Diagnosis[]> {
    const settings = await diagnosis('Settings', async () => {
      const { problem } = await this.stores.settings.load();
      if (problem) throw new Failure('setup', problem.code, problem.message, problem.remedy);
      return `The model is ${(await this.settings()).model}.`;
    });
    const key = await diagnosis('API key', async () => {
      const found = await this.keyOf(await this.settings());
      if (!found) throw noKey();
      return found.from === 'saved' ? 'One is saved.' : 'One is set in the environment.';
    });
    // Scripts need no key.
    return [settings, key.status === 'ok' ? key : { ...key, status: 'warning' }];
  }

  test(instead: Parameters<Assistant['testModel']>[0] = {}): Promise<Diagnosis> {
    return diagnosis('Model', async () => {
      const saved = await this.settings();
      const settings = { ...saved, model: instead.model ?? saved.model, baseUrl: instead.baseUrl ?? saved.baseUrl };
      const apiKey = instead.apiKey ?? (await this.keyOf(settings))?.key;
      if (!apiKey) throw noKey();
      await modelWith(settings, apiKey).test(AbortSignal.timeout(TEST_TIMEOUT_MS));
      return `${settings.model} answers.`;
    });
  }

  private keyOf({ baseUrl }: Settings): ReturnType<typeof keyFor> {
    return keyFor(this.env, () => this.stores.vault.get(API_KEY), isAnthropicAddress(baseUrl));
  }
}

function modelWith({ baseUrl, model }: Settings, apiKey: string): Model {
  return createAnthropicModel({ apiKey, baseUrl, model });
}
