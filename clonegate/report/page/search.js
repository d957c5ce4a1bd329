// How well a group answers a search. Lower is better: names come before paths, and paths before code.

const [EXACT, IN_NAME, IN_PATH, IN_CODE, IN_ANOTHER_MEMBER] = [0, 1, 2, 10, 20];

// Takes names as IDEs and stack traces give them: `a.b.C#m`, `C::m`, `C$D.m(int)`, `at a.b.C.m(C.java:12)`.
function termsOf(query) {
  const words = query.toLowerCase().replace(/^\s*at\s+(?=\S+\(\S+:\d+\))/, "").split(/\s+/).filter(Boolean);
  return words.map((word) => {
    const [, file, line] = word.replaceAll("\\", "/").match(/([^(]+\.java)(?::|#l)(\d+)/) ?? [];
    return { word, name: word.replace(/\(.*/, "").replace(/#|::|\$/g, ".") || word, file, line: Number(line) };
  });
}

function wordsOf(member) {
  const [path, name] = [member.path.toLowerCase(), member.name.toLowerCase()];
  const qualified = `.${folderOf(path).replaceAll("/", ".")}.${name}.`;
  return { path, name, qualified, parameters: member.parameters.toLowerCase(), code: scan.sources[member.source].toLowerCase() };
}

function rankOfPlace(member, path, { file, line }) {
  if (!`/${path}`.endsWith(`/${file}`) && !file.endsWith(`/${path}`)) return Infinity;
  const holds = ([start, end]) => start <= line && line <= end;
  return holds(member.lines) ? EXACT : holds(member.methodLines) ? IN_PATH : Infinity;
}

function rankOfTerm(member, term) {
  const { path, name, qualified, parameters, code } = (member.words ??= wordsOf(member));
  if (term.file) return rankOfPlace(member, path, term);
  if (`.${name}.`.includes(`.${term.name}.`) || `/${path}`.endsWith(`/${term.word}`)) return EXACT;
  if (term.name.includes(".") && qualified.includes(`.${term.name}.`)) return EXACT;
  if (name.includes(term.name)) return IN_NAME;
  if (path.includes(term.word) || qualified.includes(term.name)) return IN_PATH;
  return code.includes(term.word) || parameters.includes(term.word) ? IN_CODE : Infinity;
}

// The rank, and the member or the pair that answers best. Nothing unless each term is found in some member.
function hitIn(group, terms) {
  const pair = group.pairs.find(({ id }) => terms.some(({ word }) => word === id));
  const sought = terms.filter(({ word }) => word !== group.id && word !== pair?.id);
  const ranks = group.members.map((member) => sought.map((term) => rankOfTerm(member, term)));
  if (!sought.every((_, at) => ranks.some((own) => own[at] < Infinity))) return null;
  const sums = ranks.map((own) => own.reduce((sum, rank) => sum + Math.min(rank, IN_ANOTHER_MEMBER), 0));
  const rank = sums.reduce((least, sum) => Math.min(least, sum));
  return { rank, pair, member: sums.indexOf(rank) };
}

