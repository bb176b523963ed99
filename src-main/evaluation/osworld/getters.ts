import { z } from 'zod';
import treeScript from '../../../resources/osworld/local/tree.py?raw';
import { commandSchema, vet } from './commands';
import type { Machine } from './machine';
import type { GetterSpec } from './task-file';
import { parametersOf, unfit } from './unfit';

export const treeSchema = z.array(z.object({ app: z.string(), role: z.string(), name: z.string(), text: z.string() }));

/** Reads a part of the end state. Where OSWorld's gives the path of a file, this gives its text. */
export interface Getter {
  programs?: string[];
  read(machine: Machine): Promise<string | z.infer<typeof treeSchema> | undefined>;
}

const preferencesSchema = z.object({
  enable_do_not_track: z.boolean().optional(),
  profile: z.object({
    name: z.string().optional(),
    default_content_setting_values: z.object({ cookies: z.number().optional() }).optional(),
  }),
});
const UNTIL_CLOSED = 4;

/** Each as often as OSWorld counts it. */
const VIDEO_TYPES = [
  '3gp 3gpp 3gpp2 avi divx dv fli flv mp2t mp4 mp4v-es mpeg mpeg-system msvideo ogg quicktime vnd.divx vnd.mpegurl',
  'vnd.rn-realvideo webm x-anim x-avi x-flc x-fli x-flv x-m4v x-matroska x-mpeg x-mpeg-system x-mpeg2 x-ms-asf',
  'x-ms-asf-plugin x-ms-asx x-ms-wm x-ms-wmv x-ms-wmx x-ms-wvx x-msvideo x-nsv x-ogm x-theora x-theora+ogg',
]
  .flatMap((line) => line.split(' '))
  .flatMap((type) => [type, type])
  .concat('x-ogm+ogg');

const GETTERS: Record<string, (spec: GetterSpec) => Getter> = {
  vm_command_line(spec) {
    const { argv, programs } = vet(parametersOf(commandSchema, spec, spec.type));
    return { programs, read: async (machine) => (await machine.execute(argv)).output };
  },
  accessibility_tree: () => ({ programs: ['pyatspi'], read: readTree }),
  active_url_from_accessTree(spec) {
    const { goto_prefix } = parametersOf(z.object({ goto_prefix: z.string().default('https://') }), spec, spec.type);
    return {
      programs: ['pyatspi'],
      async read(machine) {
        const bars = (await readTree(machine)).filter(
          ({ app, role, name }) => /chrom/i.test(app) && role === 'entry' && name === 'Address and search bar',
        );
        return bars.at(-1)?.text ? `${goto_prefix}${bars[0]?.text}` : undefined;
      },
    };
  },
  enable_do_not_track: () => preference((all) => String(all?.enable_do_not_track === true)),
  profile_name: () => preference((all) => all?.profile.name),
  // OSWorld asks only whether there are any default content settings, and today's Chromium always has some.
  data_delete_automacally: () =>
    preference((all) => String(all?.profile.default_content_setting_values?.cookies === UNTIL_CLOSED)),
  gimp_config_file(spec) {
    const { file_name } = parametersOf(z.object({ file_name: z.string().regex(/^\w+$/) }), spec, spec.type);
    return { programs: ['gimp-2.10'], read: (machine) => machine.read(`.config/GIMP/2.10/${file_name}`) };
  },
  vlc_config: () => ({ read: (machine) => machine.read('.config/vlc/vlcrc') }),
  default_video_player: () => ({ programs: ['xdg-mime'], read: commonestPlayer }),
};

export function getterFor(spec: GetterSpec): Getter {
  const getter = Object.hasOwn(GETTERS, spec.type) ? GETTERS[spec.type] : undefined;
  if (!getter) throw unfit(`Its getter "${spec.type}" is not implemented here.`);
  return getter(spec);
}

function preference(pick: (all?: z.infer<typeof preferencesSchema>) => string | undefined): Getter {
  return {
    async read(machine) {
      const text = await machine.read('.config/chromium/Default/Preferences');
      return pick(text ? preferencesSchema.safeParse(JSON.parse(text)).data : undefined);
    },
  };
}

/** Through pyatspi, as OSWorld does, so that the checker does not share a fault with the agent's own reader. */
async function readTree(machine: Machine): Promise<z.infer<typeof treeSchema>> {
  const { output, status, error } = await machine.execute(['python3', '-c', treeScript]);
  if (status !== 0) throw unfit(`The accessibility tree cannot be read: ${error.trim().split('\n').at(-1)}.`);
  return treeSchema.parse(JSON.parse(output));
}

async function commonestPlayer(machine: Machine): Promise<string> {
  const votes = new Map<string, number>();
  for (const type of new Set(VIDEO_TYPES)) {
    const { output } = await machine.execute(['xdg-mime', 'query', 'default', `video/${type}`]);
    if (output) votes.set(output, (votes.get(output) ?? 0) + VIDEO_TYPES.filter((one) => one === type).length);
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0] ?? 'unknown';
}
