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

// With a rival line, the pieces that it lacks are marked.
function coloured(text, rival) {
  const theirs = new Set(rival?.match(PIECES));
  return (text.match(PIECES) ?? []).map((piece) => {
    const style = styleOf(piece);
    const node = style ? element("span", { class: style }, piece) : piece;
    return rival && piece.trim() && style !== "comment" && !theirs.has(piece) ? element("mark", {}, node) : node;
  });
}

// The alignment holds only lines of code; comments and blank lines go back between them, with no verdict.
function* withOtherLines(rows, starts) {
  const next = [...starts];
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

function sideBySide(match, copy, sources) {
  const sides = [match, copy];
  const lines = sides.map((member) => dedented(sources[member.source]));
  const rows = Array.from(withOtherLines(copy.rows, [match.start, copy.start]), (row) => {
    const texts = sides.map((member, side) => (row[side] ? lines[side][row[side] - member.start] : undefined));
    const changed = row[2] === 0;
    const cells = texts.flatMap((text, side) => {
      const style = text === undefined ? "absent" : changed ? "changed" : row[2] ? "" : "comment";
      const content = row[2] === null ? (text ?? "") : coloured(text ?? "", changed ? texts[1 - side] : undefined);
      const label = text === undefined ? "" : `${row[side]}${changed ? "~" : " "}`;
      return [element("td", { class: `line ${style}` }, label), element("td", { class: style }, content)];
    });
    return element("tr", {}, cells);
  });
  const columns = sides.flatMap(() => [element("col", { class: "line" }), element("col")]);
  const heads = sides.map((member) => {
    const role = element("small", {}, member === match ? "the match" : "this one");
    const name = element("b", {}, tail(member.signature));
    return element("th", { colspan: 2 }, role, name, pathLabel(`${member.path}:${member.line}`));
  });
  const head = element("thead", {}, element("tr", {}, heads));
  return element("table", { id: "sides" }, element("colgroup", {}, columns), head, element("tbody", {}, rows));
}

