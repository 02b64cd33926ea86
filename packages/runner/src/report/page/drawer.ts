import { attemptView } from "./attempt-view.js";
import type { Attempt } from "./attempts.js";
import { el, fill } from "./dom.js";

function hashOf({ task, attempt }: Attempt): string {
  return `#${new URLSearchParams({ task, attempt: String(attempt) })}`;
}

export interface Drawer {
  element: HTMLElement;
  open(attempt: Attempt): void;
  /** Opens the attempt that the page's address names. */
  followAddress(): void;
}

/** One attempt, over the page. The arrow keys step through those that the table shows. */
export function createDrawer(attempts: readonly Attempt[], shown: () => readonly Attempt[]): Drawer {
  let current: Attempt | undefined;
  const neighbour = (offset: number): Attempt | undefined => {
    const index = current ? shown().indexOf(current) : -1;
    return index === -1 ? undefined : shown()[index + offset];
  };
  const open = (attempt: Attempt | undefined): void => {
    if (!attempt) return;
    current = attempt;
    fill(title, attempt.label);
    fill(body, ...attemptView(attempt));
    previous.ariaDisabled = String(!neighbour(-1));
    next.ariaDisabled = String(!neighbour(1));
    if (!element.open) element.showModal();
    history.replaceState(null, "", hashOf(attempt));
  };

  const title = el("h2", "");
  const body = el("div", "body");
  const previous = el("button", { ariaLabel: "Previous", onclick: () => open(neighbour(-1)) }, "←");
  const next = el("button", { ariaLabel: "Next", onclick: () => open(neighbour(1)) }, "→");
  const close = el("button", { ariaLabel: "Close", autofocus: true, onclick: () => element.close() }, "×");
  const element = el("dialog", { ariaLabel: "One attempt" }, el("div", "heading", title, previous, next, close), body);
  element.onclose = () => {
    if (!element.open) history.replaceState(null, "", location.href.split("#")[0]);
  };
  element.onpointerdown = ({ target }) => {
    if (target === element) element.close();
  };
  element.onkeydown = ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") open(neighbour(key === "ArrowLeft" ? -1 : 1));
  };
  const followAddress = (): void => {
    if (location.hash) open(attempts.find((attempt) => hashOf(attempt) === location.hash));
  };
  return { element, open, followAddress };
}
