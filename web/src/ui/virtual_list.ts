import { h, refill, type Child } from "./dom";

// Browsers lay out nothing taller than about 17 million pixels.
const TALLEST = 8_000_000;

/** A scrolling list of any length, of which only the rows in sight are in the page. */
export class VirtualList {
  readonly element: HTMLElement;
  private readonly spacer = h("div");
  private readonly rows = h("div", { class: "rows", role: "rowgroup" });
  private count = 0;
  /** The first row in sight. */
  first = 0;

  constructor(
    private readonly rowHeight: number,
    private readonly drawRow: (position: number) => Child,
    private readonly onDraw: () => void = () => {},
  ) {
    this.spacer.append(this.rows);
    this.element = h("div", { class: "scroller", onscroll: () => this.onScroll() }, this.spacer);
    new ResizeObserver(() => this.show(this.count)).observe(this.element);
  }

  /** How many rows fit whole. */
  get page(): number {
    return Math.max(1, Math.floor(this.element.clientHeight / this.rowHeight));
  }

  /** One more than the last row in sight. */
  get end(): number {
    return Math.min(this.count, this.first + this.page + 1);
  }

  private get lastFirst(): number {
    return Math.max(0, this.count - this.page);
  }

  private get pixelsPerRow(): number {
    return Math.min(this.rowHeight, TALLEST / this.lastFirst);
  }

  show(count: number): void {
    this.count = count;
    const height = this.element.clientHeight;
    this.spacer.style.height = `${this.lastFirst * this.pixelsPerRow + height}px`;
    this.rows.style.height = `${height}px`;
    this.scrollTo(this.first);
  }

  /** Scrolls only if the row is out of sight. */
  reveal(position: number): void {
    if (position >= this.first && position < this.first + this.page) return;
    if (position === this.first + this.page) this.scrollTo(this.first + 1);
    else if (position === this.first - 1) this.scrollTo(position);
    else this.scrollTo(position - Math.min(2, this.page - 1));
  }

  scrollTo(first: number): void {
    this.first = Math.max(0, Math.min(first, this.lastFirst));
    this.element.scrollTop = this.first * this.pixelsPerRow;
    this.draw();
  }

  private onScroll(): void {
    const first = Math.min(Math.round(this.element.scrollTop / this.pixelsPerRow), this.lastFirst);
    if (first === this.first) return;
    this.first = first;
    this.draw();
  }

  private draw(): void {
    const length = this.end - this.first;
    refill(
      this.rows,
      Array.from({ length }, (_, index) => this.drawRow(this.first + index)),
    );
    this.onDraw();
  }
}
