import type { Rect } from '../../../src-shared/geometry';
import { BAR, DPI, type System } from './system';
import { corners } from './views';

interface Entry {
  token: string;
  title: string;
  owner: string;
  type: string;
  frame: Rect;
  isShown: boolean;
  flags?: string;
  touchable?: Rect;
}

function entriesOf(system: System): Entry[] {
  const { screen, showing, power } = system;
  const own = (token: string, title: string, type: string, frame: Rect, more = {}): Entry => {
    return { token, title, type, frame, owner: 'com.android.systemui', isShown: true, flags: 'NOT_FOCUSABLE', ...more };
  };
  const keyboard = { owner: system.keyboards.current.split('/')[0], touchable: system.keyboard };
  return [
    own('5c01', 'ScreenDecorOverlay', 'NAVIGATION_BAR_PANEL', screen, { flags: 'NOT_FOCUSABLE NOT_TOUCHABLE' }),
    own('5c02', 'NavigationBar0', 'NAVIGATION_BAR', { ...screen, y: screen.height - BAR, height: BAR }),
    own('5c03', 'NotificationShade', '2040', screen, { isShown: power !== 'awake' }),
    own('5c04', 'StatusBar', 'STATUS_BAR', { ...screen, height: BAR }),
    own('5c05', 'InputMethod', 'INPUT_METHOD', screen, { ...keyboard, isShown: system.isKeyboardShown }),
    ...system.tasks
      .flat()
      .toReversed()
      .map((window) => ({
        token: window.token,
        title:
          window.type === 'APPLICATION_PANEL'
            ? 'PopupWindow:9e1f'
            : `${window.package}/${window.package}.${window.name}`,
        owner: window.package,
        type: window.type,
        frame: system.viewsOf(window).bounds,
        isShown: power === 'awake' && showing.includes(window),
        flags: window.isSecure ? 'LAYOUT_IN_SCREEN SECURE' : 'LAYOUT_IN_SCREEN',
      })),
    own('5c06', 'com.android.systemui.ImageWallpaper', 'WALLPAPER', screen),
  ];
}

function block({ token, title, owner, type, frame, isShown, flags, touchable }: Entry, index: number, system: System) {
  const [whole, own] = [corners(system.screen), corners(frame)];
  const region = touchable && corners(touchable).replace('][', ',').slice(1, -1);
  return [
    `  Window #${index} Window{${token} u0 ${title}}:`,
    '    mDisplayId=0 rootTaskId=1 mSession=Session{6fd0a 684:u0a10144} mClient=android.os.BinderProxy@db9e0',
    `    mOwnerUid=10144 showForAllUsers=false package=${owner} appop=NONE`,
    `    mAttrs={(0,0)(fillxfill) sim={adjust=resize} ty=${type} fmt=TRANSLUCENT`,
    `      fl=${flags} HARDWARE_ACCELERATED`,
    '      pfl=NO_MOVE_ANIMATION FIT_INSETS_CONTROLLED}',
    `    mViewVisibility=${isShown ? '0x0' : '0x8'} mHaveFrame=true mObscured=false`,
    ...(region ? [`    touchable region=SkRegion((${region}))`] : []),
    ...(system.level >= 33
      ? [`    Frames: parent=${whole} display=${whole} frame=${own} last=${own} insetsChanged=false`]
      : [`    Frames: containing=${whole} parent=${whole}`, `    mFrame=${own} last=${own}`]),
    `    isOnScreen=${isShown}`,
    `    isVisible=${isShown}`,
  ].join('\n');
}

/** What `dumpsys window SECTION` prints. */
export function windowDump(system: System, section = ''): string {
  const { screen, power, front } = system;
  const size = `${screen.width}x${screen.height}`;
  const focus = power === 'awake' ? `${front.token} u0 ${front.package}` : '5c03 u0 NotificationShade';
  const sections: Record<string, () => string[]> = {
    policy: () => [
      'WINDOW MANAGER POLICY STATE (dumpsys window policy)',
      '    KeyguardServiceDelegate',
      `      showing=${power !== 'awake'}`,
      '      occluded=false',
      `      interactiveState=INTERACTIVE_STATE_${power === 'asleep' ? 'SLEEP' : 'AWAKE'}`,
    ],
    displays: () => [
      'WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)',
      '  Display: mDisplayId=0 rootTasks=2',
      `    init=720x1280 ${DPI}dpi mMinSizeOfResizeableTaskDp=220 cur=${size} app=${size} rng=720x672-1280x1232`,
      `  mCurrentFocus=Window{${focus}}`,
    ],
    windows: () => [
      'WINDOW MANAGER WINDOWS (dumpsys window windows)',
      ...entriesOf(system).map((entry, index) => block(entry, index, system)),
    ],
  };
  return `${(sections[section]?.() ?? [`Bad window command, or no windows match: ${section}`]).join('\n')}\n`;
}
