/** It is made on the first visit and kept, so that what was typed into it stays. */
export interface Screen {
  element: HTMLElement;
  /** `rest` is what follows the screen's own part of the address. */
  show(rest: string): Promise<void>;
  /** Takes in what has been stored, here or in another tab. */
  refresh?(): Promise<void>;
}
