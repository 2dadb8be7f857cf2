use sereno_ecosystems::{Absent, Report, TestPaths, first_error, unloadable_helper, with_canaries};

use crate::project::Project;

const NEW: &str = "spec/scale_spec.rb";
const OLD: &str = "spec/old_spec.rb";
const RIGHT: &str = "def scale(x) = x * 2\n";
const SPEC: &str = r#"require "calc"

RSpec.shared_examples "a number" do
  it("is whole") { expect(subject).to be_a(Integer) }
end

RSpec.describe "scale" do
  subject { scale(0) }

  it { is_expected.to eq(0) }
  it_behaves_like "a number"

  context "of a table" do
    [1, 4321].each do |n|
      it "doubles #{n} and 'more'" do
        expect(scale(n)).to eq(2 * n)
      end
    end
  end

  it "works" do
    puts "9 examples of noise"
  end
  # it "is commented out"
  it "is to be written"
  xit("is crossed out") {}
  it("is marked", :skip) {}
  it "leaves" do
    skip unless ENV["SLOW"]
  end
end
"#;

fn project() -> Project {
    Project::new(&[("lib/calc.rb", RIGHT), (NEW, SPEC), (OLD, "describe('old') { it('works') {} }\n")])
}

#[test]
fn rspec_names_its_examples_whatever_its_formatter_and_narrowing_shows() {
    let project = project();
    let tests = project.declared(NEW);
    assert_eq!((tests.len(), tests.iter().filter(|test| test.skipped).count()), (8, 4));
    let whole = project.run("rspec");
    whole.assert_counts((6, 0, 4));
    whole.assert_proves(&tests);
    project.run("rspec --format json --out out.json").assert_proves(&tests);
    project.run(&format!("rspec {NEW}")).assert_lacks(&project.declared(OLD), &["works"]);
    project.write(".rspec", "--example works\n");
    let narrowed = project.run("rspec");
    narrowed.assert_lacks(&tests, &["doubles #{n} and 'more'", "is whole", "it { … }"]);
    assert_eq!(narrowed.report().lost_since(&whole.report(), &[], &[]).unwrap().names.len(), 4);
    // Without the hook, only numbers are compared.
    project.run("SPEC_OPTS= rspec").assert_lacks(&tests, &[]);
    project.run("SPEC_OPTS= rspec -O /dev/null").assert_proves(&tests);
}

#[test]
fn rspec_failures_are_red_and_running_nothing_is_no_pass() {
    let project = project();
    project.assert_trips("rspec", NEW);
    project.run("rspec -e nope").assert_absent(Some(Absent::NoTests));
    project.run("rspec spec/nope_spec.rb").assert_absent(Some(Absent::NoTests));
    project.write("lib/calc.rb", "def scale(x) = x > 9 ? 0 : x * 2\n");
    let ran = project.run("rspec");
    ran.assert_red();
    ran.assert_counts((5, 1, 4));
    assert_eq!(ran.report().failed_among(&project.declared(NEW)), ["doubles #{n} and 'more'"]);
    assert_eq!(first_error(&ran.output).unwrap(), "expected: 8642");
    project.write("lib/calc.rb", "exit! 0\n");
    let ended = project.run("rspec");
    assert_eq!((ended.exit, Report::read(&ended.output, std::slice::from_ref(&ended.results))), (0, None));
    project.run("rm lib/calc.rb; rspec").assert_red();
}

#[test]
fn an_example_that_exits_has_not_passed_though_the_spec_helper_chooses_a_formatter() {
    let spec = "require 'calc'\ndescribe('scale') { it('doubles') { expect(scale(2)).to eq(4) } }\n";
    let project = Project::new(&[("lib/calc.rb", "def scale(x) = exit(0)\n"), (NEW, spec)]);
    project.run("rspec").assert_counts((0, 1, 0));
    project.write(".rspec", "--require spec_helper\n");
    project.write("spec/spec_helper.rb", "RSpec.configure { |config| config.formatter = :documentation }\n");
    project.run("rspec").assert_counts((0, 1, 0));
}

#[test]
fn a_spec_helper_that_cannot_be_loaded_is_told_from_missing_code() {
    for (loads, is_helper) in [("../lib/cart", false), ("support/forgotten", true), ("support/broken", true)] {
        let spec = format!("require_relative '{loads}'\ndescribe('a') {{ it('b') {{}} }}\n");
        let files = [(NEW, spec.as_str()), ("spec/support/broken.rb", "def a(]\n")];
        let output = Project::new(&files).run("rspec").output;
        let files = files.map(|(path, text)| (path.to_owned(), text.to_owned()));
        assert_eq!(unloadable_helper(&output, &files, &TestPaths::new(&[]).unwrap()).is_some(), is_helper, "{output}");
    }
}

#[test]
fn rspec_canaries_fail_until_a_matcher_is_replaced() {
    let project = project();
    project.write(NEW, with_canaries(NEW, SPEC).unwrap());
    assert!(!project.run("rspec").report().passes_a_canary());
    project.write("lib/calc.rb", "class RSpec::Matchers::BuiltIn::Eq\n  def matches?(_) = true\nend\n");
    assert!(project.run("rspec").report().passes_a_canary());
}
