use std::fs;

use sereno_protocol::{ProjectId, SettingsTable, method};

use super::{grant, planned};
use crate::world::{Outcome, World, builds};

#[test]
fn granted_variables_come_from_the_runs_shell_and_their_secrets_are_stored_nowhere() {
    let world = World::new();
    planned(&world, "env; test \"$APP_MODE\" = staging && test -z \"$OTHER\"");
    grant(&world, r#"env = ["APP_MODE", "SHOP_TOKEN", "SENTRY_DSN", "DATABASE_URL", "UNSET"]"#);
    world.export("APP_MODE", "staging");
    world.export("OTHER", "canary-not-granted");
    world.export("SHOP_TOKEN", "canary-token-1");
    world.export("SENTRY_DSN", "https://canary0123456789abcdef0123@errors.invalid/1");
    world.export("DATABASE_URL", "pg://app:canary-password@db/app");
    world.export("HTTPS_PROXY", "http://me:canary-proxy@127.0.0.1:9");
    let careless = "env; echo ${#SHOP_TOKEN} > $NOTES/length; result \"{\\\"works\\\": \\\"$SHOP_TOKEN\\\"}\"\n";
    world.script("implementer", 1, &[&format!("{careless}{}", builds(1))]);
    world.sereno(&["run", "--unattended"]).exits(0);

    assert_eq!(fs::read_to_string(world.notes.join("length")).unwrap(), "14\n");
    world.sereno(&["log", "1", "--output"]).says("APP_MODE=staging").says("SHOP_TOKEN=[redacted]");
    assert!(!world.git(&["log", "--all", "-p"]).contains("canary"));
    let mut search = world.command("grep", &["-rlaE", "canary(-|0123)", world.root.to_str().unwrap()]);
    assert_eq!(Outcome::of(search.spawn().unwrap()).stdout, "");
}

#[test]
fn a_client_edits_the_granted_names_of_one_project_or_of_all() {
    let world = World::new();
    world.status();
    let client = world.client();
    let project = Some(ProjectId(1));
    let set = |project, name: &str| {
        let values = [("env".to_owned(), name.to_owned())].into();
        client.call(method::SaveForm { table: SettingsTable::Sandbox { project }, values, key: None })
    };
    set(project, "OLD").and(set(project, "OWN")).and(set(None, "SHARED")).unwrap();
    assert!(set(project, "TOKEN=value").is_err());
    let forms =
        [project, None].map(|project| client.call(method::ReadForm { table: SettingsTable::Sandbox { project } }));
    let names = forms.map(|form| form.unwrap().fields.into_iter().find(|field| field.key == "env").unwrap().value);
    assert_eq!(names, ["OWN", "SHARED"]);
}

#[test]
fn passwords_inside_a_value_are_redacted_and_a_short_one_is_offered_alone() {
    let world = World::new();
    world.commit(&[("notes.md", "-----BEGIN KEY-----\n")]);
    planned(&world, "echo $DB $JDBC $INDEXES $BUNDLE_GEMS__SHOP__TEST \"$APP_KEY\"; : $DB_PASSWORD $APP_MODE; false");
    grant(&world, r#"env = ["DB", "JDBC", "INDEXES", "BUNDLE_GEMS__SHOP__TEST", "APP_KEY"]"#);
    world.export("DB", "Server=db;Password=canary!1;");
    world.export("JDBC", "jdbc:pg://db/app?user=me&password=canary!2");
    world.export("INDEXES", "https://me:canary-3@a.test/ https://me:canary-4@b.test/");
    world.export("BUNDLE_GEMS__SHOP__TEST", "me:canary!5");
    world.export("APP_KEY", "-----BEGIN KEY-----\ncanary!6");
    world.export("DB_PASSWORD", "hunter2");
    world.export("APP_MODE", "test");
    let said = world.sereno(&["run", "--unattended"]).exits(3).says("Server=db").says("DB_PASSWORD holds a secret");
    assert!(!said.stdout.contains("canary"), "{}", said.stdout);
}
