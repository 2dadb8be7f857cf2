use sereno_policy::{Decision, decide};

use crate::{UNATTENDED, assert_allowed, assert_denied, run};

#[test]
fn ordinary_work_is_allowed() {
    for command in [
        "",
        "npm ci && npm test 2>&1 | tail -n 40",
        "cargo test --workspace -- --nocapture >/dev/null 2>&1; echo $?",
        "node server.js & pid=$!; sleep 1; ps aux | grep node; curl -s localhost:3000; kill $pid",
        "trap 'kill 0' EXIT; kill %1; kill -9 4242; kill -1 4242; kill -0 $(pgrep node)",
        "git status --short; git --no-pager log -3; git diff HEAD -- src; git show HEAD:a.txt > a.txt",
        "git branch -a; git branch --contains HEAD; git stash list; git config user.name; git clean -nd; git remote -v",
        "echo 'never pkill or sudo' > notes.md; grep -rn \"git reset --hard\" docs; command -v pkill",
        "cat > a.sh <<'EOF'\npkill x # it's $(sudo y)\nEOF",
        "cat > a.md <<EOF\nit's \"quoted\" (and $HOME)\nEOF\necho done",
        "x=$(cat <<'EOF'\ndon't) stop\nEOF\n); echo \"$x\"",
        "for f in src/*.js; do node --check \"$f\" || exit 1; done",
        "for ((i = 0; i < 3; i++)); do echo $((i * (i + 1))); done",
        "if [[ -f a && ( -d b || $x == y* ) ]]; then echo ${x:-\"a b\"} ${#y[@]}; fi",
        "case $1 in a) echo a;; (b|c) echo b;; esac",
        "cat /etc/os-release; ls ..; cp /etc/hosts .; mkdir -p /tmp/x; cd web && cp a ../b",
        "python3 -c 'print(\"(\" * 30)'; sed -i 's/a/b/' .gitignore; rm -rf node_modules .github/x",
        "find . -name '*.pyc' -exec rm {} + ; diff <(sort a) <(sort b); echo 日本語 🙂 $()",
        "bash scripts/check.sh; printf 'a\\n' | sh -c 'cat'; ls ~99999999999999999999999",
    ] {
        assert_allowed(&run(command), &UNATTENDED);
    }
}

#[test]
fn a_denied_program_is_found_however_it_is_nested_or_quoted() {
    for command in [
        "pkill node",
        "/usr/bin/killall -9 node",
        "true && false || pkill node &",
        "ls | (cd x; { pkill node; })",
        "( (pkill node) )",
        "echo \"a $(echo `pkill node`)\"",
        "echo ${x:-$(pkill node)}",
        "echo $((1 + $(pkill node)))",
        "case a in a) pkill node;; esac",
        "echo $(echo ')'; pkill node)",
        "x=(a $(pkill node))",
        "cat <(pkill node)",
        "cat <<EOF\n'$(pkill node)'\nEOF",
        "[[ -n $(pkill node) ]]",
        "stop() { pkill node; }",
        "if true; then :; else while :; do pkill node; done; fi",
        "p'ki'\"ll\" node",
        "\\pk\\\nill node",
        "$'\\x70k\\151ll' node",
        "stop='pkill -f'; ${stop} node",
        "A=1 env -u B C=2 timeout -s KILL 5 nice -n 3 nohup pkill node",
        "env -S 'pkill node'",
        "echo node | xargs -I {} -n 1 pkill {}",
        "bash -o pipefail -lc \"sh -c 'eval pkill node'\"",
        "bash <<'EOF'\npkill node\nEOF",
        "echo 'pkill node' | cat | sh",
        "sh <<< 'pkill node'",
        "trap 'pkill node' EXIT",
        "find . -name x -exec true \\; -exec pkill node \\;",
        "time ! command pkill node",
    ] {
        assert_denied(&run(command), &UNATTENDED, "kill $pid");
    }
}

#[test]
fn killing_what_was_found_by_name_or_port_is_denied() {
    for command in [
        "kill $(pgrep node)",
        "kill -9 `pidof node`",
        "ids=$(ps aux | grep node | awk '{print $2}'); kill $ids",
        "for id in $(pgrep node); do kill \"$id\"; done",
        "lsof -ti :3000 | xargs -r kill -9",
        "pgrep node | while read id; do kill $id; done",
        "while read id; do kill $id; done < <(pgrep node)",
        "fuser -k 3000/tcp",
        "kill -9 -1",
    ] {
        assert_denied(&run(command), &UNATTENDED, "by name or port");
    }
}

#[test]
fn git_may_not_discard_work_or_write() {
    for command in ["git reset --hard", "git -C . clean -fd", "git checkout -- .", "git restore a", "git stash"] {
        assert_denied(&run(command), &UNATTENDED, "discard work");
    }
    for command in [
        "git add -A && git commit -m x",
        "git -c user.name=a commit -m --help",
        "git push",
        "git branch -D main",
        "git tag v1",
        "git config user.name a",
        "git worktree add x",
    ] {
        assert_denied(&run(command), &UNATTENDED, "Sereno commits");
    }
    assert_denied(&run("git -c alias.x='reset --hard' x"), &UNATTENDED, "alias");
}

#[test]
fn a_command_may_not_write_into_git_or_out_of_the_tree() {
    for command in ["echo x >> .git/config", "rm -rf ./.git", "cd a; cp b ../.git/hooks/c", "ls | tee a/../.git/x"] {
        assert_denied(&run(command), &UNATTENDED, "belongs to git");
    }
    for command in ["echo x > ../a", "mv a a/../../b", "rm -rf /", "echo x &> /etc/hosts", "dd if=a of=/usr/bin/a"] {
        assert_denied(&run(command), &UNATTENDED, "outside the worktree");
    }
}

#[test]
fn more_rights_are_denied_with_another_way() {
    for command in ["sudo apt-get install jq", "sudo npm install -g a", "ls && sudo npm ci", "su -c ls", "sudo pkill a"]
    {
        assert_denied(&run(command), &UNATTENDED, "Install into the project");
    }
}

#[test]
fn a_needless_sudo_and_a_watch_flag_are_dropped() {
    for (asked, instead) in
        [("sudo npm ci", "npm ci"), ("npx tsc -p . --watch", "npx tsc -p ."), ("jest --watchAll", "jest")]
    {
        let decision = decide(&run(asked), &UNATTENDED);
        assert!(matches!(&decision, Decision::Amend { action, .. } if *action == run(instead)), "{decision:?}");
    }
    for command in ["npx tsc --watch &", "timeout 5 tsc --watch", "grep -rn -e --watch"] {
        assert_allowed(&run(command), &UNATTENDED);
    }
}

#[test]
fn text_that_is_not_bash_is_denied_with_the_cause() {
    for command in ["echo 'open", "if true; then ls", "ls )", "bash -c 'echo \"open'"] {
        assert_denied(&run(command), &UNATTENDED, "could not be read as bash: ");
    }
    assert_denied(&run("ls 99999999999>a"), &UNATTENDED, "not a file descriptor");
}
