// The map of folders and the trend.

const HOTTEST_SHARE = 0.3;
const MODULE_LABEL_HEIGHT = 16;

const heat = (share) =>
  `background:color-mix(in oklab, var(--heat) ${Math.min(share / HOTTEST_SHARE, 1) * 100}%, var(--cold))`;

// Splits the box between two halves of the weight, across its longer side, which keeps boxes near square.
function* tiles(items, box) {
  if (items.length === 1) yield [items[0], box];
  if (items.length < 2) return;
  const total = items.reduce((sum, item) => sum + item.methods, 0);
  let cut = 1;
  let weight = items[0].methods;
  while (cut < items.length - 1 && weight + items[cut].methods / 2 < total / 2) weight += items[cut++].methods;
  const [start, size] = box.width > box.height ? ["left", "width"] : ["top", "height"];
  const length = (box[size] * weight) / total;
  yield* tiles(items.slice(0, cut), { ...box, [size]: length });
  yield* tiles(items.slice(cut), { ...box, [start]: box[start] + length, [size]: box[size] - length });
}

const largestFirst = (items) => [...items].sort((one, other) => other.methods - one.methods);
const placed = (box) => Object.entries(box).map(([side, pixels]) => `${side}:${pixels.toFixed(1)}px;`).join("");
const described = (totals) =>
  `${totals.name}\n${number(totals.cloned)} of ${counted(totals.methods, "method")} cloned ` +
  `(${percent(clonedShare(totals))}); sharing would save ${counted(totals.saved, "line")}`;

function drawMap(map, modules, chooseModule, chooseFolder) {
  const boxes = [];
  const whole = { left: 0, top: 0, width: map.clientWidth, height: map.clientHeight };
  for (const [module, outer] of tiles(largestFirst(modules), whole)) {
    const box = { ...outer, width: Math.max(outer.width - 3, 1), height: Math.max(outer.height - 3, 1) };
    if (box.width > 40 && box.height > 2.5 * MODULE_LABEL_HEIGHT) {
      const style = placed({ ...box, height: MODULE_LABEL_HEIGHT });
      const click = () => chooseModule(module.name);
      boxes.push(element("div", { class: "module", style, title: described(module), click }, module.name.split("/").pop()));
      box.top += MODULE_LABEL_HEIGHT;
      box.height -= MODULE_LABEL_HEIGHT;
    }
    for (const [folder, inner] of tiles(largestFirst(module.folders), box)) {
      const label = inner.width > 44 && inner.height > 17 && folder.name !== module.name ? [folder.name.split("/").pop()] : [];
      const style = placed(inner) + heat(clonedShare(folder));
      const click = () => chooseFolder(folder.name);
      boxes.push(element("div", { class: "folder", "data-folder": folder.name, style, title: described(folder), click }, label));
    }
  }
  refill(map, boxes);
}

function heatScale() {
  const label = (share) => `${Math.round(share * 100)}%${share === HOTTEST_SHARE ? "+" : ""}`;
  return [0, 1 / 3, 2 / 3, 1].map((step) => element("span", { style: heat(step * HOTTEST_SHARE) }, label(step * HOTTEST_SHARE)));
}

// The least round number of which two reach the value.
function gridStep(value, [least, most]) {
  const unit = 10 ** Math.floor(Math.log10(value / 2 || least));
  const step = [1, 2, 3, 4, 5, 10].map((factor) => factor * unit).find((each) => each >= value / 2);
  return Math.min(Math.max(step, least), most);
}

// Points are evenly spaced, as their commits are. `stepRange` keeps counts whole, and shares within 100%.
function trendChart(title, history, valueOf, format, stepRange = [1, Infinity]) {
  const [width, height, left, right, top, bottom] = [440, 140, 52, 430, 10, 118];
  const values = history.map(valueOf);
  const ceiling = 2 * gridStep(Math.max(...values), stepRange);
  const x = (at) => (history.length > 1 ? left + ((right - left) * at) / (history.length - 1) : right);
  const y = (value) => bottom - ((bottom - top) * value) / ceiling;
  const grid = [0, ceiling / 2, ceiling].flatMap((value) => [
    shape("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
    shape("text", { class: "tick", x: left - 6, y: y(value) + 4, "text-anchor": "end" }, format(value)),
  ]);
  const last = history.length - 1;
  const anchors = new Map([[last >> 1, "middle"], [0, "start"], [last, "end"]]);
  const days = [...anchors].map(([at, anchor]) => shape("text", { x: x(at), y: height - 4, "text-anchor": anchor }, history[at].date));
  const dots = history.map((point, at) =>
    shape("circle", { cx: x(at), cy: y(values[at]), r: 3 }, shape("title", {}, `${point.date} ${point.commit}: ${format(values[at])}`)),
  );
  const line = shape("polyline", { points: values.map((value, at) => `${x(at)},${y(value)}`).join(" ") });
  const caption = `${title}: ${format(values[0])} to ${format(values[last])}`;
  return element("div", {}, caption, shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption }, grid, days, line, dots));
}

