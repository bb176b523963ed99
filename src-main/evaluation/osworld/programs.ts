import type { Machine } from './machine';
import { unfit } from './unfit';

/** By a task's name for it: the program that stands for it, and Debian's package. */
const PROGRAMS = new Map(
  Object.entries({
    'google-chrome': ['chromium', 'chromium'],
    chrome: ['chromium', 'chromium'],
    gimp: ['gimp', 'gimp'],
    'gimp-2.10': ['gimp-2.10', 'gimp in version 2.10, as Debian 12 has it'],
    vlc: ['vlc', 'vlc'],
    libreoffice: ['libreoffice', 'libreoffice-gtk3'],
    libreoffice_calc: ['localc', 'libreoffice-calc'],
    libreoffice_impress: ['loimpress', 'libreoffice-impress'],
    libreoffice_writer: ['lowriter', 'libreoffice-writer'],
    thunderbird: ['thunderbird', 'thunderbird'],
    vscode: ['code', "code, from Microsoft's repository"],
    os: ['thunar', 'thunar'],
    mousepad: ['mousepad', 'mousepad'],
    thunar: ['thunar', 'thunar'],
    xdotool: ['xdotool', 'xdotool'],
    'xdg-mime': ['xdg-mime', 'xdg-utils'],
  } as const),
);

/** Without this, a missing application would count as the agent's failure, or make a task truly infeasible. */
export async function requirePrograms(machine: Machine, names: readonly string[]): Promise<void> {
  for (const name of new Set(names)) {
    const [program, pack] = PROGRAMS.get(name) ?? [];
    if (program && (await machine.execute(['sh', '-c', 'command -v "$0"', program])).status !== 0)
      throw unfit(`${program} is not installed.`, `Install the package ${pack}.`);
  }
  if (names.includes('pyatspi') && (await machine.execute(['python3', '-c', 'import pyatspi'])).status !== 0)
    throw unfit('Its checker needs pyatspi.', 'Install the package python3-pyatspi.');
  if (names.includes('vlc') && process.getuid?.() === 0)
    throw unfit('VLC refuses to run as root.', 'Run the evaluation as an ordinary user.');
}
