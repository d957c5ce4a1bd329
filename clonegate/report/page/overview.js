// All that stands above the groups: totals, warnings, budgets, changes, places and the trend.

const MOST_UNFOLDED = 5;

// A long list starts folded.
function listing(summary, items) {
  if (!items.length) return element("p", {}, summary);
  const body = element("ul", {}, items.map((item) => element("li", {}, item)));
  return element("details", items.length <= MOST_UNFOLDED ? { open: "" } : {}, element("summary", {}, summary), body);
}

const linkTo = (id, text) => element("a", { href: `#${id}` }, prose(text));

function drawTotals() {
  document.title = `Clones in ${scan.project}`;
  byId("project").textContent = scan.project;
  refill(byId("summary"), prose(scan.summary));
  const tiles = [
    [number(scan.totals.groups), "clone groups"],
    [number(scan.totals.cloned), "cloned methods"],
    [percent(clonedShare(scan.totals)), `of ${counted(scan.totals.methods, "method")}`],
    [number(scan.totals.saved), "lines that sharing would save"],
  ];
  refill(byId("tiles"), tiles.map(([value, label]) => element("div", {}, element("b", {}, value), element("small", {}, label))));
  byId("tiles").hidden = !scan.totals.methods;
  const tests = `${counted(scan.testsLeftOut, "test method")} left out; \`--tests warn\` adds test code.`;
  refill(byId("scope"), scan.testsLeftOut && scan.groups.length ? prose(tests) : []);
}

function drawWarnings() {
  const skipped = `${counted(scan.skipped.length, "file")} skipped or only partly read`;
  const warnings = [
    scan.skipped.length ? listing(element("b", {}, skipped), scan.skipped.map(prose)) : [],
    scan.notices.map((notice) => element("p", {}, element("b", {}, "Notice: "), prose(notice))),
  ].flat();
  refill(byId("warnings"), warnings);
  byId("warnings").hidden = !warnings.length;
}

function drawBudgets() {
  for (const { text, used, limit, cause, pairs } of scan.budgets) {
    const why = cause ? listing(prose(capitalised(cause)), pairs.map((pair) => linkTo(pair.id, pair.text))) : [];
    const state = element("div", {}, element("span", { class: "state" }, prose(capitalised(text))), why);
    byId("budgets").append(element("div", { class: used > limit ? "budget over" : "budget" }, bar(used / (limit || 1)), state));
  }
  byId("budgets").hidden = !scan.budgets.length;
}

const isCurrent = (change) => change.kind === "appeared" || change.kind === "grew";

function drawChanges() {
  const items = scan.since.changes.map((change) => [
    badge(change.kind, isCurrent(change) ? "change" : "good"),
    " ",
    isCurrent(change) ? linkTo(change.id, change.text) : prose(change.text),
  ]);
  refill(byId("since"), [listing(element("b", {}, scan.since.text), items)]);
  byId("since").hidden = false;
}

// Modules repeat each other's packages, so a folder's module is set apart, where a cut does not reach it.
function placeLabel(name) {
  const [, module, inside] = name.match(/([^/]+)\/src\/(?:main\/java\/)?(.+)/) ?? [];
  if (!module) return pathLabel(name.replace(/^src\/main\/java\//, ""), "");
  return element("span", { class: "folder-name" }, pathLabel(module), pathLabel(inside, ""));
}

// Those with clones, most lines saved first.
function placeList(id, places, choose) {
  const ranked = places.filter((place) => place.cloned).sort((one, other) => other.saved - one.saved || other.cloned - one.cloned);
  const draw = (place) =>
    element(
      "div",
      { class: "place", "data-name": place.name, title: described(place) },
      placeLabel(place.name),
      bar(place.saved / (ranked[0].saved || 1)),
      element("span", { class: "number" }, number(place.saved)),
      element("span", { class: "number faint" }, percent(clonedShare(place))),
    );
  const list = new List(byId(id), { draw, open: (place) => choose(place.name) });
  list.fill(ranked);
  return list;
}

function markMap() {
  const { folder } = readAddress();
  for (const box of document.querySelectorAll("#map .folder")) box.classList.toggle("chosen", box.dataset.folder === folder);
}

// Gives the function that marks the chosen module and folder.
function drawPlaces(chooseModule, chooseFolder) {
  const folders = new Map(scan.modules.map((module) => [module.name, (module.folders = [])]));
  for (const folder of scan.folders) folders.get(folder.module).push(folder);
  filled(byId("module"), {}, [...folders.keys()].sort().map((name) => element("option", { value: name }, name)));
  refill(byId("scale"), heatScale());
  new ResizeObserver(() => {
    drawMap(byId("map"), scan.modules, chooseModule, chooseFolder);
    markMap();
  }).observe(byId("map"));
  const lists = { module: placeList("modules", scan.modules, chooseModule), folder: placeList("folders", scan.folders, chooseFolder) };
  return (choices) => {
    for (const [key, list] of Object.entries(lists)) list.choose(list.items.find((place) => place.name === choices[key]));
    markMap();
  };
}

function drawHistory() {
  byId("history").hidden = false;
  refill(byId("trend"), [
    trendChart("Cloned methods", scan.history, (point) => point.cloned, number),
    trendChart("Share of all methods", scan.history, clonedShare, percent, [0.001, 0.5]),
    trendChart("Lines that sharing would save", scan.history, (point) => point.saved, number),
  ]);
}

