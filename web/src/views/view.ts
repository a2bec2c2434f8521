import type { Focus } from "../model/focus";
import type { State } from "../state";

export interface View {
  element: HTMLElement;
  /** Called once the element is in the page, and after every change of state while it is. */
  update(state: State, focus: Focus): void;
}
