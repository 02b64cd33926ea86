import "./style.css";
import { type Actions, readPageData } from "./attempts.js";
import { causesSection } from "./causes.js";
import { el, visible } from "./dom.js";
import { createDrawer } from "./drawer.js";
import { summarySection } from "./summary.js";
import { createTable } from "./table.js";
import { createTimeline } from "./timeline.js";
import { layOut } from "./timeline-layout.js";

const { overview, attempts } = readPageData();
const actions: Actions = {
  select: (name, those) => table.select(name, those),
  open: (attempt) => drawer.open(attempt),
};
const layout = layOut(attempts);
const timeline = createTimeline(attempts, layout, actions);
const table = createTable(attempts, { open: actions.open, onFilter: timeline.highlight });
const drawer = createDrawer(attempts, table.shown);

document.title = visible(overview.title);
document.body.append(
  el(
    "main",
    "",
    summarySection(overview, attempts, layout.runningMs, actions),
    ...(attempts.length > 0 ? [causesSection(attempts, actions), timeline.element, table.element] : []),
  ),
  drawer.element,
);
timeline.highlight(attempts);
drawer.followAddress();
addEventListener("hashchange", drawer.followAddress);
