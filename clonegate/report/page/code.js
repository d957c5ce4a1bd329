// Two members side by side.

const PIECES = /\/\/.*|\/\*.*?(?:\*\/|$)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\p{L}\p{N}_$]+|\s+|./gsu;
const KEYWORDS = new Set(
  (
    "assert boolean break byte case catch char class continue default do double else extends final finally float for " +
    "if instanceof int long new private protected public return short static super switch synchronized this throw " +
    "throws try var void while yield"
  ).split(" "),
);

function styleOf(piece) {
  if (/^\/[/*]/.test(piece)) return "comment";
  return KEYWORDS.has(piece) ? "keyword" : /^(["'\d]|(true|false|null)$)/.test(piece) ? "literal" : "";
}

// Marks count characters from the first that is not blank. An empty one shows where only the other side has words.
function coloured(text, marks = []) {
  const indent = text.search(/\S|$/);
  const spans = marks.map((mark) => mark.map((edge) => edge + indent));
  const gapAt = (at) => (spans.some(([start, end]) => start === at && end === at) ? element("mark", { class: "gap" }) : []);
  const nodes = [];
  let at = 0;
  for (const piece of text.match(PIECES) ?? []) {
    const [characters, first] = [[...piece], at];
    const cuts = spans.flat().filter((edge) => first < edge && edge < first + characters.length);
    for (const end of new Set([...cuts.sort((one, other) => one - other), first + characters.length])) {
      const words = characters.slice(at - first, end - first).join("");
      const isMarked = spans.some(([from, to]) => from <= at && at < to);
      const style = styleOf(piece);
      nodes.push(gapAt(at), piece === "." ? element("wbr") : []);
      nodes.push(isMarked || style ? element(isMarked ? "mark" : "span", { class: style }, words) : words);
      at = end;
    }
  }
  return [nodes, gapAt(at)];
}

// The alignment holds only lines of code; comments and blank lines go back between them, with no verdict.
function* withOtherLines(rows) {
  const next = [0, 1].map((side) => rows.find((row) => row[side])?.[side] ?? 0);
  for (const row of rows) {
    const behind = (side) => next[side] < row[side];
    while (behind(0) || behind(1)) yield [behind(0) ? next[0]++ : 0, behind(1) ? next[1]++ : 0, null];
    for (const side of [0, 1]) if (row[side]) next[side] = row[side] + 1;
    yield row;
  }
}

function dedented(source) {
  const lines = source.split("\n");
  const indent = lines.reduce((least, line) => (line ? Math.min(least, line.search(/\S|$/)) : least), Infinity);
  return lines.map((line) => line.slice(indent));
}

function codeLine(row, side, text) {
  if (!row[side]) return element("div", { class: "line absent" });
  const isChanged = Array.isArray(row[2]);
  const style = isChanged ? "changed" : row[2] === null ? "comment" : "";
  const indent = text.search(/\S|$/);
  return element(
    "div",
    { class: `line ${style}` },
    element("span", { class: "gutter" }, `${row[side]}${isChanged ? "~" : " "}`),
    element("span", { class: "text", style: `--indent:${indent}` }, row[2] === null ? text : coloured(text, row[2 + side])),
  );
}

function sideHead(member, role) {
  const place = `${member.path}:${member.line}`;
  const label = pathLabel(place, "");
  return element(
    "div",
    { class: "head" },
    element("span", {}, nameLabel(member.name), " ", element("small", {}, role)),
    member.url ? element("a", { href: member.url, target: "_blank", rel: "noreferrer" }, label) : element("small", {}, label),
    copyButton("Copy path", `Copy the path of ${member.name}`, () => place),
  );
}

// Each side is an element of its own, so that it can be selected alone, and stand above the other on a narrow screen.
function sideBySide(group, pair, sources) {
  const rows = [...withOtherLines(pair.rows)];
  const sides = [pair.match, pair.copy].map((position, side) => {
    const member = group.members[position];
    const lines = dedented(sources[member.source]);
    const code = rows.map((row) => codeLine(row, side, lines[row[side] - member.start]));
    return element("section", { class: "side" }, sideHead(member, side ? "this one, here" : "the match, there"), code);
  });
  return element("div", { id: "sides", style: `--rows:${rows.length + 1}` }, sides);
}

