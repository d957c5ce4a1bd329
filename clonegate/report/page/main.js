// The list of groups, its filters, and the page around them. Long lists are drawn a page at a time.

const PAGE_SIZE = 100;
const scan = JSON.parse(byId("data").textContent);
const modulesByFolder = new Map(scan.folders.map((folder) => [folder.name, folder.module]));
const state = { folder: "", listed: [], chosen: null };

const nameOf = (group) => group.members[0].signature.split("(")[0];
const typesOf = (group) => [...new Set(group.members.slice(1).map((copy) => copy.type))].sort();

function factsOf(group) {
  const types = typesOf(group).map((type) => scan.typeNames[type]).join(", ");
  const size = counted(group.members.length, group.block ? "block" : "method");
  return [size, ...(group.test ? ["tests"] : []), types].join(" \u00b7 ");
}

function searchText(group) {
  const words = (member) => [member.signature, member.path, member.pair, scan.sources[member.source]].join("\n");
  return (group.searchText ??= [group.id, ...group.members.map(words)].join("\n").toLowerCase());
}

function applyFilters() {
  const [module, type, kind, code, order] = ["module", "type", "kind", "code", "order"].map((id) => byId(id).value);
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const hasFolder = (group, test) => group.members.some((member) => test(folderOf(member.path)));
  state.listed = scan.groups.filter(
    (group) =>
      (!kind || group.block === (kind === "block")) &&
      (!code || group.test === (code === "test")) &&
      (!type || typesOf(group).includes(type)) &&
      (!module || hasFolder(group, (folder) => modulesByFolder.get(folder) === module)) &&
      (!state.folder || hasFolder(group, (folder) => folder === state.folder)) &&
      words.every((word) => searchText(group).includes(word)),
  );
  if (order === "members") state.listed.sort((one, other) => other.members.length - one.members.length);
  byId("count").value = `${number(state.listed.length)} of ${counted(scan.groups.length, "group")}`;
  byId("folder").hidden = !state.folder;
  byId("folder").textContent = `${state.folder} \u00d7`;
  markCurrent("#modules tr", (row) => row.dataset.module === module);
  markCurrent("#map .folder", (box) => box.dataset.folder === state.folder);
  byId("groups").replaceChildren();
  listMore();
  showGroup(state.listed[0]);
}

function markCurrent(selector, isCurrent) {
  for (const node of document.querySelectorAll(selector)) node.setAttribute("aria-current", isCurrent(node));
}

function listMore() {
  const list = byId("groups");
  for (const group of state.listed.slice(list.children.length, list.children.length + PAGE_SIZE)) {
    const click = () => {
      showGroup(group);
      history.replaceState(null, "", `#${group.id}`);
    };
    group.button = element(
      "button",
      { class: "group", type: "button", click },
      tail(nameOf(group)),
      element("b", { class: "number" }, number(group.saved)),
      element("span", { class: "clip faint" }, factsOf(group)),
      element("span", { class: "number faint" }, "lines"),
    );
    list.append(group.button);
  }
  byId("more").hidden = list.children.length >= state.listed.length;
}

function showGroup(group) {
  state.chosen = group;
  markCurrent(".group", (button) => button === group?.button);
  if (!group) return refill(byId("detail"), [scan.groups.length ? "No group passes these filters." : "No clones."]);
  refill(byId("detail"), [
    element("h3", {}, `${group.block ? "A block of " : ""}${nameOf(group)}`),
    element("p", { class: "faint" }, `${factsOf(group)} \u00b7 sharing would save ${counted(group.saved, "line")}`),
    element("div", { id: "members" }, element("table", {}, element("tbody"))),
    element("div", { id: "comparison" }),
  ]);
  const [scroller, body] = [byId("members"), byId("members").querySelector("tbody")];
  const addRows = () => {
    const next = group.members.slice(body.children.length, body.children.length + PAGE_SIZE);
    body.append(...next.map((member) => memberRow(group, member)));
  };
  scroller.addEventListener("scroll", () => scroller.scrollHeight - scroller.scrollTop < 600 && addRows());
  addRows();
  showCopy(group, group.members[1]);
  byId("detail").scrollTop = 0;
}

function memberRow(group, member) {
  member.row = element(
    "tr",
    { click: () => showCopy(group, member.pair ? member : group.members[1]) },
    element("td", {}, element("button", { type: "button" }, tail(member.signature))),
    element("td", {}, pathLabel(`${member.path}:${member.line}`)),
    element("td", { class: "number faint" }, member.pair ? `${scan.typeNames[member.type]}, ${member.score.toFixed(2)}` : ""),
  );
  return member.row;
}

function showCopy(group, copy) {
  const match = group.members[copy.match];
  markCurrent("#members tr", (row) => row === copy.row || row === match.row);
  const note = (label, text) => element("p", {}, element("b", {}, `${label} `), text);
  const command = (label, id) => [element("b", {}, `${label} `), element("code", {}, `clonegate accept ${id} --reason "..."`)];
  refill(byId("comparison"), [
    note("Shared:", copy.shared),
    note("Differs:", copy.differs),
    element("p", {}, command("To keep both:", copy.pair), group.id === copy.pair ? [] : command(" To keep all:", group.id)),
    sideBySide(match, copy, scan.sources),
  ]);
}

function choosePlace(module, folder) {
  byId("module").value = module;
  state.folder = folder;
  applyFilters();
  byId("explorer").scrollIntoView({ block: "nearest" });
}

function stepThroughGroups(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const group = step && state.listed[state.listed.indexOf(state.chosen) + step];
  if (!group) return;
  event.preventDefault();
  if (!group.button?.isConnected) listMore();
  group.button.focus();
  group.button.click();
}

function showLinkedGroup() {
  const id = location.hash.slice(1);
  const copyIn = (group) => group.members.find((member) => member.pair === id);
  const group = state.listed.find((group) => group.id === id || copyIn(group));
  if (!group) return;
  while (!group.button?.isConnected) listMore();
  showGroup(group);
  showCopy(group, copyIn(group) ?? group.members[1]);
  group.button.scrollIntoView({ block: "nearest" });
  byId("explorer").scrollIntoView();
}

function drawTotals() {
  document.title = `Clones in ${scan.project}`;
  byId("project").textContent = scan.project;
  byId("summary").textContent = scan.summary;
  const tiles = [
    [number(scan.totals.groups), "clone groups"],
    [number(scan.totals.cloned), "cloned methods"],
    [percent(clonedShare(scan.totals)), `of ${counted(scan.totals.methods, "method")}`],
    [number(scan.totals.saved), "lines that sharing would save"],
  ];
  refill(byId("tiles"), tiles.map(([value, label]) => element("div", {}, element("b", {}, value), element("small", {}, label))));
  for (const { text, used, limit } of scan.budgets) {
    byId("budgets").append(element("div", { class: used > limit ? "budget over" : "budget" }, bar(used / (limit || 1)), text));
  }
  byId("budgets").hidden = !scan.budgets.length;
  refill(byId("notices"), scan.notices.map((notice) => element("p", {}, `Notice: ${notice}`)));
  byId("skipped").hidden = !scan.skipped.length;
  byId("skipped").firstChild.textContent = `${counted(scan.skipped.length, "file")} skipped or only partly read`;
  filled(byId("skipped"), {}, scan.skipped.map((text) => element("div", {}, text)));
}

function drawModules() {
  const folders = new Map(scan.modules.map((module) => [module.name, (module.folders = [])]));
  for (const folder of scan.folders) folders.get(folder.module).push(folder);
  const rows = scan.modules.map((module) =>
    element(
      "tr",
      { "data-module": module.name, click: () => choosePlace(byId("module").value === module.name ? "" : module.name, "") },
      element("td", {}, element("button", { type: "button" }, tail(module.name))),
      element("td", {}, bar(module.saved / (scan.modules[0].saved || 1))),
      element("td", { class: "number" }, number(module.saved)),
      element("td", { class: "number" }, percent(clonedShare(module))),
    ),
  );
  refill(byId("modules"), rows);
  filled(byId("module"), {}, [...folders.keys()].sort().map((name) => element("option", { value: name }, name)));
  refill(byId("scale"), heatScale());
  byId("overview").hidden = !scan.groups.length;
  const redraw = () => drawMap(byId("map"), scan.modules, (name) => choosePlace(name, ""), (name) => choosePlace("", name));
  new ResizeObserver(redraw).observe(byId("map"));
}

function drawHistory() {
  byId("history").hidden = false;
  refill(byId("trend"), [
    trendChart("Cloned methods", scan.history, (point) => point.cloned, number),
    trendChart("Share of all methods", scan.history, clonedShare, percent),
    trendChart("Lines that sharing would save", scan.history, (point) => point.saved, number),
  ]);
}

drawTotals();
drawModules();
if (scan.history.length) drawHistory();
for (const [type, name] of Object.entries(scan.typeNames)) {
  byId("type").append(element("option", { value: type }, `${type} ${name}`));
}
byId("filters").addEventListener("input", applyFilters);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("folder").addEventListener("click", () => choosePlace(byId("module").value, ""));
byId("more").addEventListener("click", listMore);
byId("groups").addEventListener("keydown", stepThroughGroups);
addEventListener("hashchange", showLinkedGroup);
applyFilters();
showLinkedGroup();
