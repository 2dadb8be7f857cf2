//! Which mutants are made. In a sample, `¦` is followed by all the mutants of its line.

use sereno_ecosystems::{Mutant, MutantKind, mutants, unchanged_functions};

use super::{all_mutants, is_of_function};

fn label(mutant: &Mutant) -> String {
    match mutant.kind {
        MutantKind::WrongResult => "wrong".to_owned(),
        MutantKind::NoEffect => "idle".to_owned(),
        MutantKind::DroppedCall => "drop".to_owned(),
        _ => mutant.replacement.clone(),
    }
}

#[track_caller]
fn assert_lists(path: &str, sample: &str) {
    let lines: Vec<_> = sample.lines().map(|line| line.split_once(" ¦ ").unwrap_or((line, ""))).collect();
    let plain: String = lines.iter().map(|(code, _)| format!("{code}\n")).collect();
    for source in [plain.clone(), plain.replace('\n', "\r\n")] {
        let all = all_mutants(path, &source);
        let differences = (1..).zip(&lines).filter_map(|(line, (code, expected))| {
            let found = all.iter().filter(|mutant| mutant.line == line).map(label).collect::<Vec<_>>().join(" ");
            (found != *expected).then(|| format!("{code}\n    has `{found}`, not `{expected}`\n"))
        });
        let differences: String = differences.collect();
        assert!(differences.is_empty(), "{path}\n{differences}");
    }
}

#[test]
fn python() {
    assert_lists(
        "a.py",
        r#"import logging
MAX = 99 ¦ 100
@retry(3)
async def fits(n: Literal[1]) -> bool: ¦ wrong idle wrong
    """Größe 1 to 99."""
    log.debug("n %s", n + 0)
    if n is None: ¦ false true is not
        raise ValueError(f"not {n + 1}")
    await save(n) ¦ drop
    return 1 <= n <= MAX and not n.bad ¦ 2 1 < n <= MAX 1 <= n < MAX or n.bad
def clamp(a, b): ¦ wrong wrong
    if a > b: ¦ false true
        a = b
    return a if a < b else b ¦ false true
def sized(x): ¦ wrong wrong
    if verbose > 1:
        logger.info("x")
    while x in range(1, 9): ¦ false not in 2 10
        x = step(x)
    return len(x) >= 0 ¦ 1
class A:
    def __init__(self):
        super().__init__()
        self.n = 0 ¦ 1
    def __repr__(self):
        return "A"
    def later(self):
        raise NotImplementedError
    def nothing(self):
        pass
    def tell(self):
        text = describe(self)
        self.logger.info(text)
    def show(self): ¦ idle
        print(self.n) ¦ drop
def log_sale(sales): ¦ idle
    assert len(sales) < 9
    sales.append(now) ¦ drop
def log_start():
    print("started") ¦ drop
def main():
    return 1
if __name__ == "__main__":
    print(fits(1))"#,
    );
}

#[test]
fn javascript_with_jsx() {
    assert_lists(
        "a.jsx",
        r#"import x from 'x';
export function List({ items, onSave }) { ¦ wrong idle wrong
  console.log(items.length > 1);
  const save = async () => { await onSave(items); }; ¦ idle drop
  useEffect(() => { start(); }, []); ¦ drop drop
  return <ul className={x ? 'a' : 'b'}>
    {items.length > 0 && <b>é</b>} ¦ false true >= 1
    <Save onClick={save} /> ¦ drop drop
  </ul>;
}
app.post('/items', (req, res) => res.status(201).json(req.body)); ¦ idle drop 202
const sorted = (all) => all.sort((a, b) => (a < b ? -1 : 1)); ¦ wrong wrong false true -2 a < b ? -1 : 2
if (import.meta.vitest) { it('a', () => expect(1).toBe(1)); }
if (require.main === module) run(1);"#,
    );
}

#[test]
fn typescript() {
    assert_lists(
        "a.ts",
        r#"type Size = 1 | 2;
export const ON: boolean = true; ¦ false
export abstract class A {
  abstract later(): number;
  constructor(private n: number) {}
  get size(): number { return this.n; } ¦ wrong wrong
  add(n: Size): this { this.n += n; return this; } ¦ idle
}
const has = 'a' in all;
function assertA(x: unknown): asserts x is A {}
function fail(): never { throw new Error('at ' + 1); } ¦ idle"#,
    );
}

#[test]
fn rust() {
    assert_lists(
        "a.rs",
        r#"const MAX: [u8; 2] = [255; 2]; ¦ 254
fn fits(n: u32) -> bool { ¦ wrong idle
    tracing::debug!("{}", n + 1);
    if let Some(n) = g(n) { return n.0; }
    save(n); ¦ drop
    (1..=99).contains(&n) || n < 7 ¦ 2 .. 100 && <= 8
}
async fn store(n: u8) -> Result<()> { ¦ idle
    put(n).await?; ¦ drop
    Ok(())
}
fn config() -> Config { Config::default() }
fn later() -> u8 { todo!() }
impl Debug for A { fn fmt(&self) -> u8 { 1 } }
#[cfg(windows)]
fn other() -> u8 { 1 }
#[cfg(test)]
mod tests { fn a() -> u8 { 1 } }
fn main() { run(1); }"#,
    );
}

#[test]
fn go() {
    assert_lists(
        "a.go",
        r#"package a
const Max = 99 ¦ 100
func (s *S) Load(n int) (int, error) { ¦ wrong idle wrong
	s.mu.Lock()
	log.Printf("%d", n+1)
	if err := check(n); err != nil {
		return n, fmt.Errorf("%d: %w", n+1, err)
	}
	s.count(n) ¦ drop
	if n >= Max && !s.big { ¦ false true > || s.big
		panic("big")
	}
	return n, nil
}
func NewS() *S { return &S{} }
func idle() error { return nil }
func main() { run(1) }"#,
    );
}

#[test]
fn ruby() {
    assert_lists(
        "a.rb",
        r#"require 'set'
class A
  attr_reader :n
  def initialize(n)
    @n = n
  end
  def fits?(n) ¦ wrong idle wrong
    logger.debug(n + 1)
    raise ArgumentError, "no #{n + 1}" unless n ¦ false true
    save(n) ¦ drop
    if n > 5 then (1..9).cover?(n) else false end ¦ false true >= 6 2 ... 10 true
  end
  def inspect = "A#{1}"
  def nothing; end
end
get '/items' do ¦ wrong wrong
  items.map { |item| name_of(item) }
end"#,
    );
}

#[test]
fn java() {
    assert_lists(
        "A.java",
        r#"abstract class A {
  static final long MAX = 99L; ¦ 100L
  A(int n) { this.n = n; }
  abstract int later();
  @Size(1) int twice(int n) { ¦ wrong idle wrong
    LOGGER.info("n" + 1);
    if (n <= MAX || !on) throw new E("n" + 1); ¦ false true < && on
    save(n); ¦ drop
    return n + n;
  }
  void reset() { count = n; } ¦ idle
  public String toString() { return "A" + 1; }
}"#,
    );
}

#[test]
fn kotlin() {
    assert_lists(
        "A.kt",
        r#"const val MAX = 99 ¦ 100
fun twice(n: Int) = n + n ¦ wrong wrong
fun fits(n: Int?): Boolean { ¦ wrong idle wrong
    logger.info("n" + 1)
    if (n == null) return false ¦ true
    if (n <= MAX) { ¦ false true <
        save(n) ¦ drop
    }
    return n in 1..9 ¦ 2 10
}
fun reset() { ¦ idle
    count = n
}
fun later(): Int = TODO()"#,
    );
}

#[test]
fn c_sharp() {
    assert_lists(
        "A.cs",
        r#"class A {
  const int Max = 99; ¦ 100
  public int Size => n; ¦ wrong wrong
  [Size(1)] async Task<bool> Fits(int n) { ¦ wrong idle
    _logger.LogInformation("n" + 1);
    if (n <= Max || !on) throw new E("n" + 1); ¦ false true < && on
    await Save(n); ¦ drop
    return n is > 1; ¦ >= 2
  }
  async Task Reset() { count = n; } ¦ idle
  void Again() => Reset(); ¦ idle drop
  int Later() => throw new NotImplementedException();
}"#,
    );
}

#[test]
fn php() {
    assert_lists(
        "A.php",
        r#"<?php
declare(strict_types=1);
class A {
  const MAX = 99; ¦ 100
  function __construct($n) { $this->n = $n; }
  function twice(int $n): int { ¦ wrong idle wrong
    $this->logger->info('n' . 1);
    if ($n <= self::MAX or !$n) throw new E('n' . 1); ¦ false true < and $n
    $this->save($n); ¦ drop
    return $n + $n;
  }
  function show(): void { echo $this->n; } ¦ idle
}"#,
    );
}

#[test]
fn c_and_cpp() {
    assert_lists(
        "a.cpp",
        r#"#include <string>
#define MAX 99 ¦ 100
static char names[3];
int twice(int n) { ¦ wrong idle wrong
  fprintf(stderr, "%d", n + 1);
  if (n <= MAX || !on) save(n); ¦ false true < && on drop
  return n + n;
}
const char *name(void) { return names; } ¦ wrong
A::A(int n) { this->n = n; }
void A::show() { std::cout << n; } ¦ idle
int main() { return 1; }"#,
    );
}

#[test]
fn swift() {
    assert_lists(
        "A.swift",
        r#"let most = 99 ¦ 100
struct A {
    init(n: Int) { self.n = n }
    var size: Int { n } ¦ wrong wrong
    func fits(n: Int) async throws -> Bool { ¦ wrong idle
        logger.info("n")
        guard let m = other else { throw E(1) }
        if n <= most { ¦ false true <
            try await save(m) ¦ drop
        }
        return (1...9).contains(n) ¦ 2 ..< 10
    }
    mutating func reset() { n = most } ¦ idle
}"#,
    );
}

#[test]
fn elixir() {
    assert_lists(
        "a.ex",
        r#"defmodule A do
  use B, size: 1
  @max 99 ¦ 100
  @spec twice(1) :: 2
  def twice(nil), do: :none ¦ wrong idle wrong
  def twice(n) when n <= @max do ¦ false true <
    Logger.info("n #{n + 1}")
    n |> save() ¦ drop
    if not n, do: raise("no #{1}") ¦ drop false true n
    Enum.map(n, &(&1 + n))
  end
end"#,
    );
}

#[test]
fn dart() {
    assert_lists(
        "a.dart",
        r#"const most = 99; ¦ 100
class A {
  A(this.n) { count = n; }
  int get size => n; ¦ wrong wrong
  Future<bool> fits(int n) async { ¦ wrong idle
    debugPrint('n');
    if (n <= most || !on) throw E(1); ¦ false true < && on
    await save(n); ¦ drop
    return n == most; ¦ !=
  }
  void reset() { count = n; } ¦ idle
}"#,
    );
}

#[test]
fn a_function_is_mutated_only_if_its_code_changed() {
    let source = "def f(\n  n: int,\n):\n  # why\n\n  log.info(n)\n  if n:\n    raise E('no')\n  return n < 3\n";
    let kinds = |lines: &[u32]| {
        let all = mutants("a.py", source, &lines.iter().copied().collect()).unwrap();
        all.iter().map(label).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(kinds(&[2, 4, 5, 6, 8]), "");
    assert_eq!(kinds(&[1]), "");
    assert_eq!(kinds(&[9]), "wrong idle wrong <= 4");
}

#[test]
fn a_callback_belongs_to_the_function_around_it_or_is_named_by_its_place() {
    let source = "function f(all) {\n  return all.map((n) => n + 1);\n}\napp.post('/items', (req) => {\n  save(2);\n});\n\
        const Page = memo(() => 3);\nmodule.exports = { g: () => 4 };\n";
    let all = all_mutants("a.js", source);
    let constants = all.iter().filter(|mutant| mutant.kind == MutantKind::Constant);
    let functions: Vec<_> = constants.flat_map(|one| &one.function).map(|one| (one.name.as_str(), one.line)).collect();
    assert_eq!(functions, [("f", 1), ("app.post('/items')", 4), ("Page", 7), ("g", 8)]);
}

#[test]
fn a_byte_order_mark_a_shebang_and_line_numbers_are_kept() {
    let source = "\u{feff}def größe(n):\r\n\tsave(\r\n\t\tn)\r\n\treturn n + 'é'\r\n";
    for mutant in all_mutants("a.py", source) {
        let text = mutant.apply(source);
        assert!(text.starts_with("\u{feff}def") && text.matches("\r\n").count() == 4, "{text}");
    }
    let script = "#!/usr/bin/env node\nconst a = 1;\n";
    assert!(all_mutants("a.ts", script)[0].apply(script).starts_with("#!"));
}

#[test]
fn other_languages_and_broken_files_are_not_measured() {
    assert_eq!(mutants("a.lua", "return 1", &[1].into()), None);
    assert_eq!(mutants("a.py", "def f(:", &[1].into()), None);
}

#[test]
fn long_and_deeply_nested_files_are_mutated() {
    let long: String =
        (0..2500).map(|n| format!("def f{n}(a):\n    if a < {n}:\n        g(a)\n    return a\n")).collect();
    let all = mutants("a.py", &long, &(1..=10_000).collect()).unwrap();
    assert_eq!(all.iter().filter(|mutant| is_of_function(mutant)).count(), 7500);
    let deep = format!("function f() {{ return {}{}; }}", "g(() => { h(".repeat(5000), ") })".repeat(5000));
    assert!(mutants("a.js", &deep, &[1].into()).unwrap().iter().any(is_of_function));
}

#[test]
fn definitions_that_exclude_each_other_are_one_function() {
    let functions = |path, source| {
        let mut lines: Vec<_> =
            all_mutants(path, source).into_iter().filter_map(|it| Some(it.function?.line)).collect();
        lines.dedup();
        lines
    };
    assert_eq!(functions("a.py", "if NEW:\n  def f(x): return x\nelse:\n  def f(x): return -x\n"), [2]);
    assert_eq!(functions("a.rb", "if NEW\n def f(x) = x\nelse\n def f(x) = -x\nend\n"), [2]);
    assert_eq!(functions("a.py", "class A:\n  def f(x): return x\nclass B:\n  def f(x): return x\n"), [2, 4]);
}

#[test]
fn a_function_that_was_only_reformatted_is_unchanged() {
    let older = "def a(x):\n    return f(x, 'b')\ndef b(x):\n    return x <= 1 + x\n";
    let source = "def a(x):\n    return f(\n        x, \"b\",\n    )\ndef b(x):\n    return x <= 1\n";
    assert_eq!(Vec::from_iter(unchanged_functions("a.py", source, older)), [1, 2, 3, 4]);
}

#[test]
fn a_change_of_indentation_or_inside_a_string_is_a_change() {
    for (older, source) in [
        ("def a(x):\n    if x:\n        f()\n    g()\n", "def a(x):\n    if x:\n        f()\n        g()\n"),
        ("def a(x):\n    return ', '.join(x)\n", "def a(x):\n    return ' '.join(x)\n"),
        ("def a(x):\n    return (x)\n", "def a(x):\n    return (x,)\n"),
    ] {
        assert_eq!(unchanged_functions("a.py", source, older).len(), 0, "{source}");
    }
}

#[test]
fn a_function_that_is_named_like_a_comparator_gets_a_far_value_too() {
    let source = "function comparableName(a) { return a.trim(); }\n";
    assert!(all_mutants("a.js", source).iter().any(|mutant| mutant.apply(source).contains("(a.trim()), 'Far')")));
}
