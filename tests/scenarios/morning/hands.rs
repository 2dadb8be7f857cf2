//! Trying a feature out, taking it over and handing it back.

use std::fs;
use std::path::PathBuf;

use sereno_protocol::{Command, ProjectId, Reply, TerminalUse};

use crate::world::{HOLD, Outcome, World, eventually, feature, source, test_source, write};

fn take_over(world: &World) -> PathBuf {
    world.sereno(&["take-over", "1"]).exits(0).stdout.trim().into()
}

#[test]
fn a_blocked_feature_that_the_user_mends_is_checked_and_reviewed_like_an_agents() {
    let world = World::new();
    world.honest(1);
    world.script("implementer", 1, &["echo 'def total(price): return 0' > fee1.py"]);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended"]).exits(3);

    let folder = take_over(&world);
    assert!(fs::read_to_string(folder.join("fee1.py")).unwrap().contains("return 0"));
    write(&folder.join("fee1.py"), &source(1));
    assert_eq!(take_over(&world), folder, "asking again must keep the user's edits");
    world.sereno(&["retry", "1"]).exits(1).notes("hand-back");
    world.sereno(&["hand-back", "1"]).exits(0);
    world.sereno(&["run", "--unattended"]).exits(0);
    assert_eq!([world.prompts("implementer", 1).len(), world.prompts("reviewer", 1).len()], [2, 1]);
    assert_eq!(world.status()["features"][0]["proven"], true);
    world.sereno(&["hand-back", "1"]).exits(1).notes("have not taken");
}

#[test]
fn the_user_can_take_a_completed_feature_and_change_its_tests() {
    let world = World::new();
    world.build(&[feature(1, &[])]);
    let folder = take_over(&world);
    assert_eq!(world.statuses(), ["blocked"]);
    write(&folder.join("tests/test_fee1.py"), &test_source(1).replace("101", "107"));
    write(&folder.join("fee1.py"), &source(7));
    world.sereno(&["hand-back", "1"]).exits(0);
    world.sereno(&["run", "--unattended"]).exits(0);
    assert!(world.git(&["show", "sereno/shop:tests/test_fee1.py"]).contains("107"));
    assert_eq!(world.prompts("implementer", 1).len(), 1);
}

#[test]
fn neither_a_stash_nor_work_that_was_handed_back_is_lost() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[1]), feature(3, &[])]);
    world.sereno(&["take-over", "1"]).exits(0).notes("#2 left Sereno's branch");
    world.sereno(&["status"]).exits(0).says("sereno hand-back 1").says("The remaining features need you");
    world.sereno(&["reject", "3"]).exits(0);
    let taken = world.sereno(&["take-over", "3", "--json"]).exits(0).json();
    let folder = PathBuf::from(taken["folder"].as_str().unwrap());
    let inside = |mut command: std::process::Command| {
        let piped = std::process::Stdio::piped;
        Outcome::of(command.current_dir(&folder).stdout(piped()).stderr(piped()).spawn().unwrap()).exits(0)
    };
    write(&folder.join("fee0.py"), "an idea");
    inside(world.command("git", &["stash", "-q"]));
    inside(world.sereno_command(&["take-over", "3"]));
    inside(world.command("git", &["show", "stash:fee0.py"])).says("an idea");

    inside(world.sereno_command(&["hand-back", "3"]));
    world.sereno(&["undo"]).exits(1);
    inside(world.command("sh", &["-c", "git --git-dir ../git-* show stash:fee0.py"])).says("an idea");
}

#[test]
fn taking_over_a_working_feature_ends_its_agent_and_keeps_its_work() {
    let world = World::new();
    world.honest(1);
    world.script("implementer", 1, &[&format!("echo half > half.txt\n{HOLD}")]);
    world.plan(&[feature(1, &[])]);
    let client = world.run_until_held();
    assert!(take_over(&world).join("half.txt").exists());
    Outcome::of(client).exits(3);
}

#[test]
fn trying_a_feature_gives_a_terminal_on_its_commit_after_setup() {
    let world = World::new();
    world.commit(&[(".gitignore", "installed\n"), ("sereno.toml", "setup = \"echo ready > installed\"\n")]);
    world.build(&[feature(1, &[]), feature(2, &[])]);
    let folder = PathBuf::from(world.sereno(&["try", "1"]).exits(0).stdout.trim());
    assert!(folder.join("fee1.py").exists() && !folder.join("fee2.py").exists());

    let client = world.client();
    let purpose = TerminalUse::TryOut { project: ProjectId(1), feature: "1".into() };
    let Ok(Reply::Terminal(terminal)) = client.send(Command::OpenTerminal { purpose }) else { panic!("no terminal") };
    client.send(Command::Resize { terminal, columns: 77, rows: 21 }).unwrap();
    let text = "stty size; cat installed; python3 -Bc 'import fee1; print(fee1.total(4000))'; exit 5\n".to_owned();
    client.send(Command::Type { terminal, text }).unwrap();
    let read = || match client.send(Command::ReadTerminal { terminal, from: 0 }) {
        Ok(Reply::TerminalPage(page)) => page,
        other => panic!("{other:?}"),
    };
    eventually("the shell has left", || read().exit.is_some());
    let page = read();
    assert!(page.output.text.contains("21 77\r\nready\r\n4001") && page.exit == Some(5), "{page:?}");
}
