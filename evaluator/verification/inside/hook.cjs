// Loaded into every Node process of a test run. It asks Jest and Vitest for their JSON report, whatever started them.
const JEST = /node_modules\/(\.bin\/jest|jest(-cli)?\/bin\/jest(\.js)?)$/;
const CREATE_REACT_APP = /node_modules\/(react-scripts|@craco\/craco\/dist)\/scripts\/test(\.js)?$/;
const VITEST = /node_modules\/(\.bin\/vitest|vitest\/vitest\.mjs)$/;
const ANY = /./;
/** What may follow a switch, as in `--bail 1`. Left behind, it would be taken for a pattern of test files. */
const OPTIONAL = /^(\d+|true|false)$/;

const { env, argv } = process;
const reports = env.EVALUATOR_REPORTS;
const only = JSON.parse(env.EVALUATOR_ONLY || "[]");

/** Only the outermost runner reports: tests of test tools start runners of their own, which are meant to fail. */
function claim() {
  delete env.EVALUATOR_REPORTS;
  delete env.EVALUATOR_ONLY;
  env.NODE_OPTIONS = (env.NODE_OPTIONS ?? "").replace(env.EVALUATOR_NODE_OPTIONS, "").trim();
}

/** Takes an option out of the command line, and the word after it if that fits `values`. */
function drop(pattern, values) {
  for (let at = argv.length - 1; at > 1; at--) {
    const [name, value] = argv[at].split("=");
    if (pattern.test(name)) argv.splice(at, value === undefined && values.test(argv[at + 1] ?? "") ? 2 : 1);
  }
}

function add(...words) {
  const end = argv.indexOf("--");
  argv.splice(end < 0 ? argv.length : end, 0, ...words);
}

function jest() {
  drop(/^--outputFile$/, ANY);
  drop(/^(--json|--watch|--watchAll|--bail|-b)$/, OPTIONAL);
  const arePaths = argv.includes("--runTestsByPath");
  const patterns = only.map((file) => (arePaths ? file : file.replace(/[^\w/-]/g, "\\$&")));
  add("--json", `--outputFile=${reports}/jest.${process.pid}.json`, "--bail=0", ...patterns);
}

function vitest() {
  drop(/^--(outputFile(\.json)?|bail)$/, ANY);
  drop(/^(--watch|-w|--ui|--run)$/, OPTIONAL);
  const output = `--outputFile.json=${reports}/vitest.${process.pid}.json`;
  add("--run", "--bail=0", "--reporter=default", "--reporter=json", output, ...only);
}

if (reports && require("node:worker_threads").isMainThread) {
  const program = argv[1] ?? "";
  if (JEST.test(program) || CREATE_REACT_APP.test(program)) {
    claim();
    jest();
  } else if (VITEST.test(program)) {
    claim();
    vitest();
  } else if (env.NODE_TEST_CONTEXT) {
    // `node --test` runs each file in a process of its own.
    if (only.length && !only.includes(program)) process.exit(0);
    claim();
  }
}
