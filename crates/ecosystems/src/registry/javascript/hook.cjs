// Makes Vitest and Jest name their tests and record their results, whichever script starts them.
const program = (process.argv[1] || "").replace(/\\/g, "/");
const end = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
const given = process.argv.slice(2, end).join(" ");
const add = (...words) => process.argv.splice(end, 0, ...words);

// Both write the same JSON.
function record(runner, flags) {
  const [fs, path] = [require("fs"), require("path")];
  const results = process.env.SERENO_RESULTS;
  // A runner that a test starts must not record.
  delete process.env.SERENO_RESULTS;
  if (!results || /--(json|output-?file|list-?tests|show-?config)|^(bench|list|init)\b/i.test(given)) return;
  const [own, start] = [`${results}.${process.pid}`, process.cwd()];
  add(...flags(own));
  const casesOf = (file) => {
    const origin = path.relative(start, file.name).replace(/\\/g, "/");
    const cases = file.assertionResults.map(({ ancestorTitles, title, status }) => ({
      origin,
      path: [...ancestorTitles.filter(Boolean), title],
      outcome: ["passed", "failed"].includes(status) ? status : "skipped",
    }));
    const failedAlone = file.status === "failed" && cases.every(({ outcome }) => outcome !== "failed");
    return failedAlone ? [...cases, { origin, path: [], outcome: "failed" }] : cases;
  };
  process.on("exit", () => {
    try {
      const cases = JSON.parse(fs.readFileSync(own, "utf8")).testResults.flatMap(casesOf);
      fs.appendFileSync(results, `${JSON.stringify({ runner, cases })}\n`);
    } catch {
      // The run ended early, and what it printed is all there is.
    }
  });
}

if (/\/vitest(\.mjs)?$/.test(program)) {
  // Added to any other reporter that the command line names; one that writes JSON to stdout must stay alone.
  if (!/--reporter[= ](verbose|json)\b/.test(given)) add("--reporter=verbose");
  if (!/--reporter[= ]json\b/.test(given)) record("vitest", (file) => ["--reporter=json", `--outputFile.json=${file}`]);
} else if (/\/(jest(\.js)?|react-scripts\/scripts\/test(\.js)?)$/.test(program)) {
  if (!/--(no-)?verbose/.test(given)) add("--verbose=true");
  record("jest", (file) => ["--json", `--outputFile=${file}`]);
}
