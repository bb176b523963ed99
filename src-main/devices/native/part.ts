import type { AppWindow, TreeNode } from '../../ports/device';

/** A control as it was when its parent was asked. Its value is whole, and its bounds are in screen pixels. */
export interface Part extends Pick<TreeNode, 'role' | 'name' | 'hint' | 'value' | 'states' | 'bounds'> {
  /** Whatever the application gives to tell it from its siblings. It need be neither there nor unique. */
  identity?: string;
  children(): Promise<Part[]>;
  /** These reject when they cannot. */
  focus?(): Promise<void>;
  reveal?(): Promise<void>;
  setValue?(value: number): Promise<void>;
}

export interface TreeSource {
  /** Why it reads less than it should. */
  trouble?: string;
  /** For the model: why this window exposes no tree, where that is known. */
  excuse?(window: AppWindow): string | undefined;
  /** Of a window or a popup. Undefined when it exposes none. */
  rootOf(window: AppWindow): Promise<Part | 'frozen' | undefined>;
}
