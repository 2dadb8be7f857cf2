use sereno_ecosystems::Absent;

use crate::project::Project;

const NEW: &str = "scale_test.go";
const RIGHT: &str = "package calc\n\nfunc Scale(x int) int { return x * 2 }\n";
const TESTS: &str = r#"package calc

import (
	"fmt"
	"testing"
)

func TestScale(t *testing.T) {
	for _, n := range []int{0, 4321} {
		n := n
		t.Run(fmt.Sprint("of ", n), func(t *testing.T) {
			t.Parallel()
			if Scale(n) != 2*n {
				t.Errorf("got %d", Scale(n))
			}
		})
	}
}

func TestNoisy(t *testing.T) { fmt.Print("no line break") }

func TestLater(t *testing.T) { t.Skip("later") }
"#;

fn project() -> Project {
    Project::new(&[("go.mod", "module example.com/calc\n\ngo 1.19\n"), ("scale.go", RIGHT), (NEW, TESTS)])
}

#[test]
fn go_names_its_tests_afresh_also_behind_make() {
    let project = project();
    let tests = project.declared(NEW);
    let whole = project.run("go test ./...");
    whole.assert_counts((4, 0, 1));
    whole.assert_proves(&tests);
    assert!(!project.run("go test ./...").output.contains("cached"));
    project.run("go test -json ./...").assert_proves(&tests);
    assert_eq!(project.run("go build ./...").output, "");
    project
        .write("Makefile", "GOFLAGS ?=\ntest:\n\tgo build $(GOFLAGS) ./...\n\tgo test $(GOFLAGS) -run Noisy ./...\n");
    let narrowed = project.run("make test");
    narrowed.assert_lacks(&tests, &["TestScale"]);
    assert_eq!(narrowed.report().lost_since(&whole.report(), &[], &[]).unwrap().names, ["TestScale (calc)"]);
}

#[test]
fn go_failures_are_red_and_running_nothing_is_no_pass() {
    let project = project();
    project.assert_trips("go test ./...", NEW).assert_complains(NEW, true);
    project.run("go test -run Nope ./...").assert_absent(Some(Absent::NoTests));
    project.run("go test ./nope").assert_absent(Some(Absent::NoTests));
    project.run("cd .. && go test").assert_absent(Some(Absent::file("go.mod")));
    project.write("scale.go", RIGHT.replace("x * 2", "0"));
    let ran = project.run("go test ./...");
    ran.assert_red();
    ran.assert_complains(NEW, false);
    assert_eq!(ran.report().failed_among(&[]), ["TestScale"]);
    project.write("scale.go", "package calc\n");
    let ran = project.run("go test ./...");
    ran.assert_red();
    ran.assert_complains(NEW, false);
    project.write("scale.go", RIGHT.replace("func", "import \"os\"\nfunc init() { os.Exit(0) }\nfunc"));
    project.run("go test ./...").assert_lacks(&project.declared(NEW), &["TestNoisy", "TestScale"]);
}
