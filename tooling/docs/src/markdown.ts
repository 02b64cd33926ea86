/** Text from a schema stays text in a table's cell. */
export function text(value: string): string {
  return value.replace(/\s+/g, " ").replace(/[\\|<*$]|(?<!\w)_|_(?!\w)/g, "\\$&");
}

export function code(value: string): string {
  const escaped = value.replaceAll("|", "\\|");
  return value.includes("`") ? `\`\` ${escaped} \`\`` : `\`${escaped}\``;
}

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

const START = /^<!-- generated: (.*) -->$/;
const END = "<!-- end generated -->";

/** Replaces what stands between each pair of markers. A marker that is not closed would swallow the page's own text. */
export function fillBlocks(page: string, render: (name: string) => string): string {
  const lines: string[] = [];
  let open: string | undefined;
  for (const line of page.split(/\r?\n/)) {
    const name = START.exec(line.trim())?.[1];
    if (name !== undefined) {
      if (open !== undefined) break;
      open = name;
      lines.push(line, render(name));
    } else if (line.trim() === END) {
      if (open === undefined) throw new Error(`${END} has no start`);
      open = undefined;
      lines.push(line);
    } else if (open === undefined) lines.push(line);
  }
  if (open !== undefined) throw new Error(`the block "${open}" has no ${END}`);
  return lines.join("\n");
}
