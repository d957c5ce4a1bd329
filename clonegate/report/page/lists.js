// A list with one tab stop, moved through with the arrow keys. A long one is drawn a page at a time.

const PAGE_SIZE = 100;
const PAGE_STEP = 10;

class List {
  // `move(item, isByKey)` follows the arrow keys and clicks; `open(item, isByKey)` follows Enter, Space and clicks.
  constructor(node, { draw, move = () => {}, open = () => {} }) {
    Object.assign(this, { node, draw, move, open, items: [], active: -1, chosen: -1 });
    filled(node, { role: "listbox", tabindex: 0, keydown: (event) => this.onKey(event), scroll: () => this.onScroll() }, []);
  }

  fill(items) {
    Object.assign(this, { items, active: -1, chosen: -1 });
    this.node.replaceChildren();
    this.node.removeAttribute("aria-activedescendant");
    this.node.scrollTop = 0;
    this.drawUpTo(0);
  }

  choose(item) {
    this.node.children[this.chosen]?.setAttribute("aria-selected", false);
    this.chosen = this.items.indexOf(item);
    if (this.chosen >= 0) this.activate(this.chosen).setAttribute("aria-selected", true);
  }

  activate(position) {
    this.drawUpTo(position);
    this.node.children[this.active]?.classList.remove("active");
    this.active = position;
    const row = this.node.children[position];
    row.classList.add("active");
    this.node.setAttribute("aria-activedescendant", row.id);
    // Not `scrollIntoView`, which would move the page too.
    const lowest = row.offsetTop + row.offsetHeight - this.node.clientHeight;
    this.node.scrollTop = Math.min(Math.max(this.node.scrollTop, lowest), row.offsetTop);
    return row;
  }

  drawUpTo(position) {
    const end = Math.min((Math.floor(position / PAGE_SIZE) + 1) * PAGE_SIZE, this.items.length);
    for (let at = this.node.children.length; at < end; at++) {
      const click = () => {
        const item = this.items[at];
        this.activate(at);
        this.move(item, false);
        this.open(item, false);
      };
      const place = { "aria-posinset": at + 1, "aria-setsize": this.items.length };
      const attributes = { id: `${this.node.id}-${at}`, role: "option", "aria-selected": false, ...place, click };
      this.node.append(filled(this.draw(this.items[at]), attributes, []));
    }
  }

  onScroll() {
    const { scrollHeight, scrollTop, clientHeight, children } = this.node;
    if (scrollHeight - scrollTop < 2 * clientHeight) this.drawUpTo(children.length);
  }

  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || !this.items.length) return;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE_STEP, PageUp: -PAGE_STEP, End: Infinity, Home: -Infinity }[event.key];
    if (!step && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    const position = Math.min(Math.max(this.active + (step ?? 0), 0), this.items.length - 1);
    const hasMoved = position !== this.active;
    this.activate(position);
    if (hasMoved) this.move(this.items[position], true);
    if (!step) this.open(this.items[position], true);
  }
}

