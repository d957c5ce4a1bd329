// One group: its members, their values, and the chosen pair with what to do about it.

const MOST_VALUE_ROWS = 200;
const NO_ADVICE = "none was worked out this far down the list, and no patch was tried; `--top all` does both";
let [reason, isKeeping] = ["", false];

const typesOf = (group) => [...new Set(group.pairs.slice(0, group.members.length - 1).map((pair) => pair.type))].sort();

// The pairs begin with one for each copy, in the order of the members.
const pairOf = (group, position) => (position ? group.pairs[position - 1] : group.pairs.find((pair) => !pair.match) ?? group.pairs[0]);

function factsOf(group) {
  const types = typesOf(group).map((type) => scan.typeNames[type]).join(", ");
  const size = counted(group.members.length, group.block ? "block" : "method");
  return [size, ...(group.test ? ["tests"] : group.counted ? [] : ["not counted"]), types].join(" \u00b7 ");
}

function badgesOf(group) {
  const marks = [[group.change, "change"], [group.helper && "helper", ""], [group.fixable && "fixable", "good"]];
  return marks.filter(([text]) => text).map(([text, style]) => badge(text, style));
}

function memberRow(group, member) {
  const position = group.members.indexOf(member);
  const pair = position ? pairOf(group, position) : null;
  const marks = pair ? (pair.fixable ? badge("fixable", "good") : []) : group.helper ? badge("helper") : [];
  const parameters = `(${member.parameters.replaceAll(",", ", ")})`;
  return element(
    "div",
    { class: "member" },
    element("span", { class: "signature" }, nameLabel(member.name), element("span", { class: "clip faint", title: parameters }, parameters)),
    pathLabel(`${member.path}:${member.line}`),
    element("span", { class: "number faint" }, marks, pair ? ` ${scan.typeNames[pair.type]}, ${pair.score.toFixed(2)}` : ""),
  );
}

function valueTable(group, { members, rows }, isOpen) {
  const body = rows.slice(0, MOST_VALUE_ROWS).map((values, at) => {
    const name = element("th", { scope: "row" }, nameLabel(group.members[members[at]].name));
    return element("tr", {}, name, values.map((value) => element("td", {}, element("code", {}, value))));
  });
  const unshown = rows.length > body.length ? ` (the first ${MOST_VALUE_ROWS} are shown)` : "";
  return element(
    "details",
    { class: "values", ...(isOpen ? { open: "" } : {}) },
    element("summary", {}, `${number(members.length)} members differ only in these values${unshown}`),
    element("div", {}, element("table", {}, body)),
  );
}

function drawGroup(group, chooseMember) {
  const members = element("div", { id: "members", class: "list", "aria-label": "Members" });
  refill(byId("group"), [
    element(
      "div",
      { class: "title" },
      element("h3", {}, group.block && !group.helper ? "A block of " : "", nameLabel(group.members[0].name), badgesOf(group)),
      copyButton("Copy link", "Copy a link to this pair", () => linkToChoice()),
    ),
    element("p", { class: "faint" }, `${factsOf(group)} \u00b7 sharing would save ${counted(group.saved, "line")}`),
    members,
    group.values.map((table, at) => valueTable(group, table, at === 0)),
  ]);
  const open = (_, isByKey) => isByKey && byId("comparison").focus();
  const list = new List(members, { draw: (member) => memberRow(group, member), move: chooseMember, open });
  list.fill(group.members);
  byId("detail").scrollTop = 0;
  return list;
}

const quoted = (text) => (/^[\w ,.:;/()+=-]*$/.test(text) ? `"${text}"` : `'${text.replaceAll("'", "'\\''")}'`);
const hasReason = () => /[\p{L}\p{N}]/u.test(reason);

function commandText(verb, id) {
  const text = scan.commands[verb].replace(" ID", ` ${id}`);
  return verb === "accept" && hasReason() ? text.replace(/ TEXT$/, () => `=${quoted(reason.trim())}`) : text;
}

function commandRow(label, verb, id) {
  const textToCopy = () => {
    if (verb !== "accept" || hasReason()) return commandText(verb, id);
    byId("reason").reportValidity();
    byId("reason").focus();
  };
  const code = element("code", { "data-verb": verb, "data-id": id }, commandText(verb, id));
  const button = copyButton("Copy", `Copy the command: ${label}`, textToCopy);
  return element("div", { class: "command" }, element("span", { class: "faint" }, label), code, button);
}

function reasonField() {
  const input = ({ target }) => {
    reason = target.value;
    for (const code of document.querySelectorAll("[data-verb]")) code.textContent = commandText(code.dataset.verb, code.dataset.id);
  };
  const field = { id: "reason", value: reason, required: "", placeholder: "Why both should stay", "aria-label": "Reason", input };
  return element("input", field);
}

function drawPair(group, pair) {
  const row = (label, ...content) => [element("dt", {}, label), element("dd", {}, content)];
  const isWhole = group.id === pair.id;
  const fixes = [
    pair.fixable ? commandRow("this pair", "fix", pair.id) : [],
    group.fixable && !isWhole ? commandRow("all that it can", "fix", group.id) : [],
  ].flat();
  const keeps = [commandRow("this pair", "accept", pair.id), isWhole ? [] : commandRow("the group", "accept", group.id)];
  const invitation = element("summary", {}, "Record that the copy is meant to stay");
  const keeping = element("div", { class: "commands" }, reasonField(), keeps);
  const toggle = ({ target }) => (isKeeping = target.open);
  refill(byId("comparison"), [
    element(
      "dl",
      {},
      row("Advice", element("span", { id: "advice" }, prose(capitalised(pair.advice ?? NO_ADVICE)), ".")),
      row("Differs", prose(pair.differs)),
      row("Shared", prose(pair.shared)),
      fixes.length ? row("Fix", element("div", { class: "commands" }, fixes)) : [],
      row("Keep", element("details", { id: "keep", toggle, ...(isKeeping ? { open: "" } : {}) }, invitation, keeping)),
    ),
    sideBySide(group, pair, scan.sources),
  ]);
}

