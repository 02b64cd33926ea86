import { type Actions, type Attempt, groupBy } from "./attempts.js";
import { type Child, el, link } from "./dom.js";
import { formatCount } from "./format.js";

const MAX_CLUES = 3;
const MAX_HOSTS = 8;

function countedLine(attempts: readonly Attempt[], onclick: () => void, ...text: Child[]): HTMLElement {
  return el("li", "", link(onclick, el("span", "count", formatCount(attempts.length)), el("span", "text", ...text)));
}

/** A clue that several attempts share is shown as the first of them has it. */
function causeCard(cause: string, attempts: Attempt[], actions: Actions): HTMLElement {
  const groups = groupBy(attempts, ({ pattern }) => (pattern ? [pattern] : [])).slice(0, MAX_CLUES);
  const clues = groups.map(([, those]) => {
    const [first] = those as [Attempt];
    const text = el("code", "", first.clue);
    if (those.length === 1) return countedLine(those, () => actions.open(first), `${first.label}: `, text);
    const isSame = those.every(({ clue }) => clue === first.clue);
    return countedLine(those, () => actions.select(`${cause}: ${first.clue}`, those), isSame ? "" : "like ", text);
  });
  const listed = new Set(groups.flatMap(([, those]) => those));
  const rest = attempts.filter((attempt) => !listed.has(attempt));
  if (clues.length > 0 && rest.length > 0) {
    clues.push(countedLine(rest, () => actions.select(`${cause}: the rest`, rest), "more"));
  }
  const heading = link(
    () => actions.select(cause, attempts),
    el("span", "count", formatCount(attempts.length)),
    el("span", "text", cause),
  );
  return el("article", `card ${attempts[0]?.verdict}`, el("h3", "", heading), el("ul", "", ...clues));
}

function blockedCard(attempts: readonly Attempt[], actions: Actions): Child {
  const blocked = attempts.filter(({ blockedHosts }) => blockedHosts.length > 0);
  if (blocked.length === 0) return undefined;
  const hosts = groupBy(blocked, ({ blockedHosts }) => blockedHosts)
    .slice(0, MAX_HOSTS)
    .map(([host, those]) => {
      const failed = formatCount(those.filter(({ verdict }) => verdict !== "full").length);
      const select = (): void => actions.select(`Blocked: ${host}`, those);
      return countedLine(those, select, el("code", "", host), ` (${failed} without a full reward)`);
    });
  const heading = link(
    () => actions.select("Had traffic blocked", blocked),
    el("span", "count", formatCount(blocked.length)),
    el("span", "text", "Had traffic blocked"),
  );
  return el("article", "card", el("h3", "", heading), el("ul", "", ...hosts));
}

export function causesSection(attempts: readonly Attempt[], actions: Actions): Child {
  const groups = groupBy(attempts, ({ cause }) => (cause ? [cause] : []));
  const blocked = blockedCard(attempts, actions);
  if (groups.length === 0 && !blocked) return undefined;
  return el(
    "section",
    { id: "causes" },
    el("h2", "", "What went wrong"),
    el("div", "cards", ...groups.map(([cause, those]) => causeCard(cause, those, actions)), blocked),
  );
}
