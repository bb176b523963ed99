import { z } from 'zod';
import { type Getter, treeSchema } from './getters';
import { parametersOf, unfit } from './unfit';

type Result = Awaited<ReturnType<Getter['read']>>;

/** `found` is what it looked at, in a few words. */
export type Metric = (result: Result) => { passes: boolean; found: string };

const texts = z.array(z.string()).default([]);
const setting = z.union([z.string(), z.int()]).transform(String);

/** OSWorld's metrics by its names, each with the rules that it takes. */
const METRICS: Record<string, (rules: unknown, name: string) => Metric> = {
  exact_match: onText(z.object({ expected: z.string() }), (text, { expected }) => text === expected),
  check_include_exclude: onText(
    z.object({ include: texts, exclude: texts }),
    (text, { include, exclude }) =>
      include.every((part) => text.includes(part)) && !exclude.some((part) => text.includes(part)),
  ),
  is_expected_active_tab_approximate: onText(
    z.object({ type: z.literal('url'), url: z.string() }),
    (text, { url }) => withoutQuery(text) === withoutQuery(url),
  ),
  check_left_panel: () => (result) => {
    const passes = treeSchema
      .parse(result)
      .some(({ role, name }) => role === 'document frame' && name === 'Slides View');
    return { passes, found: passes ? 'the slide pane' : 'no slide pane' };
  },
  check_config_status(rules, name) {
    const schema = z.object({ key: z.union([z.string(), z.tuple([z.string(), z.string()])]), value: z.string() });
    const { key, value } = parametersOf(schema, rules, name);
    const keys = [key].flat();
    return (result) => {
      const values = linesOf(result)
        .map((line) =>
          line
            .trim()
            .replace(/^\(+|\)+$/g, '')
            .trim()
            .split(/\s+/),
        )
        .filter((words) => keys.every((one, index) => words[index] === one))
        .map((words) => words.at(-1));
      return { passes: values.includes(value), found: `${keys.join(' ')} ${values.join(', ') || 'unset'}` };
    };
  },
  is_vlc_recordings_folder(rules, name) {
    const { recording_file_path } = parametersOf(z.object({ recording_file_path: z.string() }), rules, name);
    return (result) => {
      const line = linesOf(result).find((one) => !one.startsWith('#') && one.includes('input-record-path'));
      return { passes: valueOf(line) === recording_file_path, found: line ?? 'input-record-path unset' };
    };
  },
  check_qt_bgcone: vlcSetting('qt-bgcone', '1'),
  check_qt_minimal_view: vlcSetting('qt-minimal-view', '0'),
  check_play_and_exit: vlcSetting('play-and-exit', '0'),
};

export function metricFor(name: string, rules: unknown): Metric {
  const metric = Object.hasOwn(METRICS, name) ? METRICS[name] : undefined;
  if (!metric) throw unfit(`Its metric "${name}" is not implemented here.`);
  return metric(rules, name);
}

function onText<T>(schema: z.ZodType<T>, holds: (text: string, rules: T) => boolean): (typeof METRICS)[string] {
  return (given, name) => {
    const rules = parametersOf(schema, given, name);
    return (result) =>
      typeof result === 'string'
        ? { passes: holds(result, rules), found: JSON.stringify(result.slice(0, 200)) }
        : { passes: false, found: 'nothing' };
  };
}

/** The last line counts, commented out or not: VLC writes a setting that has its default value as a comment. */
function vlcSetting(key: string, initial: string): (typeof METRICS)[string] {
  const rule = `expected_${key.replaceAll('-', '_')}`;
  return (rules, name) => {
    const expected = parametersOf(z.object({ [rule]: setting }), rules, name)[rule];
    return (result) => {
      const value = valueOf(linesOf(result).findLast((line) => line.includes(`${key}=`))) ?? initial;
      return { passes: value === expected, found: `${key}=${value}` };
    };
  };
}

function linesOf(result: Result): string[] {
  return typeof result === 'string' ? result.split('\n') : [];
}

function valueOf(line: string | undefined): string | undefined {
  return line?.split('=').at(-1)?.trim();
}

function withoutQuery(url: string): string {
  return url.replace(/^([^?#]*)\?[^#]*/, '$1').replace(/#$/, '');
}
