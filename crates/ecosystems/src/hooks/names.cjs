// Makes Vitest and Jest name their tests, whichever script starts them.
const program = (process.argv[1] || "").replace(/\\/g, "/");
const end = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
const given = process.argv.slice(2, end);

if (/\/vitest(\.mjs)?$/.test(program)) {
  // Added to any other reporter that the command line names; one that writes JSON to stdout must stay alone.
  if (!/--reporter[= ](verbose|json)\b/.test(given.join(" "))) process.argv.splice(end, 0, "--reporter=verbose");
} else if (/\/(jest(\.js)?|react-scripts\/scripts\/test(\.js)?)$/.test(program)) {
  if (!given.some((word) => /^--(no-)?verbose/.test(word))) process.argv.splice(end, 0, "--verbose=true");
}
