// The list of groups and its filters. Each choice is written to the address, and `draw` shows what that holds.

const scan = JSON.parse(byId("data").textContent);
const modulesByFolder = new Map(scan.folders.map((folder) => [folder.name, folder.module]));
const groupsById = new Map(scan.groups.flatMap((group) => [group, ...group.pairs].map(({ id }) => [id, group])));
const shown = { filters: null, hits: new Map(), group: null, pair: null, members: null };

function passes(group, { module, folder, type, kind, code, only }) {
  const hasFolder = (test) => group.members.some((member) => test(folderOf(member.path)));
  return (
    (!kind || group.block === (kind === "block")) &&
    (!code || group.test === (code === "test")) &&
    (!only || group[only]) &&
    (!type || typesOf(group).includes(type)) &&
    (!module || hasFolder((own) => modulesByFolder.get(own) === module)) &&
    (!folder || hasFolder((own) => own === folder))
  );
}

function applyFilters(choices) {
  const filters = JSON.stringify(FILTERS.map((key) => choices[key]));
  if (filters === shown.filters) return;
  const terms = termsOf(choices.search);
  const passing = scan.groups.filter((group) => passes(group, choices));
  if (choices.order) passing.sort((one, other) => other.members.length - one.members.length);
  const hits = passing.map((group) => [group, terms.length ? hitIn(group, terms) : { rank: 0 }]).filter(([, hit]) => hit);
  Object.assign(shown, { filters, hits: new Map(hits.sort(([, one], [, other]) => one.rank - other.rank)) });
  groupList.fill([...shown.hits.keys()]);
  byId("count").value = `${number(hits.length)} of ${counted(scan.groups.length, "group")}`;
}

function drawControls(choices) {
  for (const key of CONTROLS) if (byId(key).value !== choices[key]) byId(key).value = choices[key];
  byId("folder").hidden = !choices.folder;
  refill(byId("folder"), [pathLabel(choices.folder, ""), "\u00d7"]);
  byId("clear").disabled = !FILTERS.some((key) => choices[key]);
  markPlaces(choices);
}

// `member` is needed only where it is not the pair's copy: the first member has no pair of its own.
const choiceOf = (group, position, pair = pairOf(group, position ?? 1)) => ({
  group: group.id,
  pair: pair.id,
  member: position === 0 && pair.match === 0 ? "first" : "",
});

// What a search found in the group, or else its first copy.
function firstChoiceIn(group) {
  const hit = shown.hits.get(group);
  return group ? choiceOf(group, hit?.pair ? undefined : hit?.member, hit?.pair) : { group: "", pair: "", member: "" };
}

// A pair outlives its group's ID, which changes with every member.
function resolved(choices) {
  const [groupId, pairId] = [choices.group.toLowerCase(), choices.pair.toLowerCase()];
  const group = groupId || pairId ? (groupsById.get(pairId) ?? groupsById.get(groupId)) : groupList.items[0];
  if (!group) return { lost: choices.pair || choices.group };
  const named = group.pairs.find(({ id }) => id === (pairId || groupId));
  const fallback = firstChoiceIn(group);
  const pair = named ?? group.pairs.find(({ id }) => id === fallback.pair);
  const isFirst = (named ? choices.member : fallback.member) && pair.match === 0;
  return { group, pair, member: group.members[isFirst ? 0 : pair.copy], lost: pairId && !named ? choices.pair : "" };
}

function noticeFor({ group, lost }) {
  const clear = element("button", { type: "button", class: "action", click: clearFilters }, "Clear the filters");
  if (lost) {
    const why = `It may have been fixed, accepted or grouped anew${scan.testsLeftOut ? ", or be in test code" : ""}.`;
    return ["Nothing in this report has the ID ", element("code", {}, lost), `. ${why}`, group ? " This is another pair of its group." : ""];
  }
  if (!group) return ["No group passes these filters. ", clear];
  return shown.hits.has(group) ? [] : ["This group does not pass the filters, so the list lacks it. ", clear];
}

function draw() {
  const choices = readAddress();
  drawControls(choices);
  applyFilters(choices);
  const found = resolved(choices);
  const { group, pair, member } = found;
  refill(byId("notice"), noticeFor(found));
  groupList.choose(group);
  byId("group").hidden = byId("comparison").hidden = !group;
  if (!group) return;
  const chooseMember = (own, isByKey) => go(choiceOf(group, group.members.indexOf(own)), isByKey && "members");
  if (group !== shown.group) shown.members = drawGroup(group, chooseMember);
  if (pair !== shown.pair) drawPair(group, pair);
  shown.members.choose(member);
  Object.assign(shown, { group, pair });
}

function go(changes, gesture) {
  writeAddress({ ...readAddress(), ...changes }, gesture);
  draw();
}

// A search selects its best hit. Other filters keep the chosen group while it passes.
function filter(changes, gesture) {
  const choices = { ...readAddress(), ...changes };
  applyFilters(choices);
  const stays = !changes.search && choices.group && shown.hits.has(resolved(choices).group);
  go({ ...changes, ...(stays ? {} : firstChoiceIn(groupList.items[0])) }, gesture);
}

function clearFilters() {
  filter(NO_FILTERS);
  byId("groups").focus();
}

function linkToChoice() {
  const given = Object.entries({ ...readAddress(), group: shown.group.id, pair: shown.pair.id });
  return new URL(`#${new URLSearchParams(given.filter(([, value]) => value))}`, location.href).href;
}

function choosePlace(key, name) {
  filter({ module: "", folder: "", [key]: readAddress()[key] === name ? "" : name });
  byId("filters").scrollIntoView({ block: "nearest" });
}

function groupRow(group) {
  const hit = shown.hits.get(group);
  const isElsewhere = hit.member && hit.rank < IN_CODE;
  return element(
    "div",
    { class: "group", "data-id": group.id },
    nameLabel(group.members[0].name),
    element("b", { class: "number" }, number(group.saved)),
    element("span", { class: "faint" }, factsOf(group), badgesOf(group)),
    element("span", { class: "number faint" }, group.saved === 1 ? "line" : "lines"),
    isElsewhere ? element("span", { class: "hit faint" }, "with ", nameLabel(group.members[hit.member].name)) : [],
  );
}

function offerFilters() {
  const option = (id, value, text) => byId(id).append(element("option", { value }, text));
  for (const [type, name] of Object.entries(scan.typeNames)) option("type", type, `${type} ${name}`);
  if (scan.since) option("only", "change", `Appeared or grew since ${scan.since.ref}`);
  byId("code").hidden = !scan.groups.some((group) => group.test);
  byId("filters").addEventListener("input", ({ target }) => filter({ [target.id]: target.value }, target.id === "search" && "search"));
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("folder").addEventListener("click", () => {
    filter({ folder: "" });
    byId("groups").focus();
  });
  byId("clear").addEventListener("click", clearFilters);
}

function offerKeys() {
  const jump = (event, id) => {
    event.preventDefault();
    byId(id).focus();
  };
  byId("skip").addEventListener("click", (event) => jump(event, "groups"));
  byId("search").addEventListener("keydown", (event) => ["Enter", "ArrowDown"].includes(event.key) && jump(event, "groups"));
  addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input") && !event.ctrlKey && !event.metaKey) jump(event, "search");
  });
}

function followAddress() {
  draw();
  if (location.hash) byId("explorer").scrollIntoView();
}

for (const change of scan.since?.changes.filter(isCurrent) ?? []) groupsById.get(change.id).change = change.kind;
drawTotals();
drawWarnings();
drawBudgets();
if (scan.since) drawChanges();
if (scan.history.length) drawHistory();
byId("overview").hidden = byId("explorer").hidden = byId("skip").hidden = !scan.groups.length;
if (!scan.groups.length) byId("empty").append(byId("summary"));
byId("empty").hidden = scan.groups.length > 0;

const markPlaces = drawPlaces((name) => choosePlace("module", name), (name) => choosePlace("folder", name));
const groupList = new List(byId("groups"), {
  draw: groupRow,
  move: (group, isByKey) => go(firstChoiceIn(group), isByKey && "groups"),
  open: (_, isByKey) => isByKey && byId("members").focus(),
});
offerFilters();
offerKeys();
onAddressChange(followAddress);
addEventListener("pageshow", followAddress); // by then the browser has put back what the controls last held
draw();
