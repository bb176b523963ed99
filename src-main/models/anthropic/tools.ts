import type Anthropic from '@anthropic-ai/sdk';
import type { Tool } from '../../ports/model';
import type { Account } from '../account';
import { LOOKING_TOOLS } from '../turns';
import { isAnthropic } from './address';
import { versionOf } from './catalogue';

const OFF = { enabled: false };

/** Input goes through scripts and the gate. Declaring the toolset still turns on the vendor's injection screening. */
const LOOKING_TOOLSET: Anthropic.ComputerToolset20260801 = {
  type: 'computer_toolset_20260801',
  configs: {
    screenshot: { enabled: true },
    zoom: { enabled: true },
    cursor_position: OFF,
    double_click: OFF,
    hold_key: OFF,
    key: OFF,
    left_click: OFF,
    left_click_drag: OFF,
    left_mouse_down: OFF,
    left_mouse_up: OFF,
    middle_click: OFF,
    mouse_move: OFF,
    right_click: OFF,
    scroll: OFF,
    triple_click: OFF,
    type: OFF,
    wait: OFF,
  } satisfies Required<Anthropic.ComputerToolsetConfigs>,
};

export function declareTools(tools: readonly Tool[], account: Account, isEager: boolean): Anthropic.ToolUnion[] {
  const own = tools.map((tool) => declare(tool, isEager));
  if (account.pictures === 'none') return own;
  // Only Anthropic's own address has the toolset. Other servers refuse it, or make a tool without a name of it.
  const hasToolset = versionOf(account.model) >= 4.8 && isAnthropic(account.baseUrl);
  const looking = hasToolset ? [LOOKING_TOOLSET] : LOOKING_TOOLS.map((tool) => declare(tool, false));
  return [...looking, ...own];
}

function declare({ name, description, schema, spoken }: Tool, isEager: boolean): Anthropic.Tool {
  const streaming = isEager && spoken !== undefined ? { eager_input_streaming: true } : {};
  return { name, description, input_schema: { ...structuredClone(schema), type: 'object' }, ...streaming };
}

/** A disabled member of the toolset keeps its prefix, so that it cannot pass for one of the caller's tools. */
export function nameOf({ name, toolset_name }: Anthropic.ToolUseBlock): string {
  return !toolset_name || LOOKING_TOOLS.some((tool) => tool.name === name) ? name : `${toolset_name}.${name}`;
}
