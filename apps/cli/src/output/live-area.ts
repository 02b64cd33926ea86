const ERASE_DOWN = "\r\u001b[J";
const REDRAW_INTERVAL_MS = 250;

/** Lines no wider than `columns`, and no more than `rows`. They are written as they are. */
type Render = (columns: number, rows: number) => string[];

/**
 * The last lines of the terminal, redrawn in place. The cursor rests on an empty line above them, so erasing them needs
 * no count of lines, which a resized window or a harness's own `console.log` would make wrong.
 */
class LiveArea {
  #open: { render: Render; timer: NodeJS.Timeout } | undefined;
  #frame = "";

  get isAvailable(): boolean {
    return process.stderr.isTTY === true && process.env.TERM !== "dumb";
  }

  open(render: Render): void {
    this.#open = { render, timer: setInterval(() => this.#redraw(), REDRAW_INTERVAL_MS).unref() };
    process.once("exit", () => this.close());
    this.#redraw();
  }

  writeAbove(text: string): void {
    process.stderr.write(this.#open ? ERASE_DOWN + text + this.#nextFrame() : text);
  }

  close(): void {
    if (!this.#open) return;
    clearInterval(this.#open.timer);
    this.#open = undefined;
    process.stderr.write(ERASE_DOWN);
  }

  #redraw(): void {
    const earlier = this.#frame;
    if (this.#nextFrame() !== earlier) process.stderr.write(ERASE_DOWN + this.#frame);
  }

  #nextFrame(): string {
    const lines = this.#open?.render((process.stderr.columns || 80) - 1, (process.stderr.rows || 24) - 2) ?? [];
    this.#frame = lines.length === 0 ? "" : `\n${lines.join("\n")}\r\u001b[${lines.length}A`;
    return this.#frame;
  }
}

export const liveArea = new LiveArea();
