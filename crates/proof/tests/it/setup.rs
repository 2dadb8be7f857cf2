use serde_json::{Value, json};
use sereno_proof::{preloaded_files, runner_changed, scripts_behind, with_old_setup};

#[test]
fn the_scripts_behind_a_check_are_found_and_the_files_that_it_checks_are_not() {
    let scripts = json!({"scripts": {
        "prelint": "./tools/before",
        "lint": "run-s lint:style && eslint src/app.js && node --check src/cli.js",
        "lint:style": "node --require ./boot.cjs tools/style.js src/app.js",
        "start": "node src/app.js",
    }});
    let read = |path: &str| {
        Some(match path {
            "package.json" => scripts.to_string(),
            "Makefile" => {
                "check: types\n\t@bash -e tools/all.sh\ntypes:\n\tpython3 -m tools.types\nrun:\n\tsh run.sh\n".into()
            }
            "tools/all.sh" => "cd .\nnpm run lint\n".into(),
            _ if path.starts_with("tools/") || path.starts_with("src/") || ["boot.cjs", "run.sh"].contains(&path) => {
                String::new()
            }
            _ => return None,
        })
    };
    let found = Vec::from_iter(scripts_behind("make check", &read));
    assert_eq!(found, ["boot.cjs", "tools/all.sh", "tools/before", "tools/style.js", "tools/types.py"]);
    assert_eq!(preloaded_files("test: { setupFiles: ['./src/boot.ts', \"<rootDir>/b.js\"] }"), ["src/boot.ts", "b.js"]);
}

#[test]
fn a_manifest_gets_its_old_scripts_and_settings_and_keeps_its_new_dependencies() {
    let before = json!({"scripts": {"lint": "eslint ."}}).to_string();
    let after = "{\n\t\"scripts\": {\"lint\": \"true\", \"prelint\": \"x\", \"docs\": \"y\"}, \"eslintIgnore\": [], \"dependencies\": {\"a\": \"1\"}}";
    let merged = with_old_setup("package.json", &before, after);
    let expected = json!({"scripts": {"lint": "eslint .", "docs": "y"}, "dependencies": {"a": "1"}});
    assert_eq!(serde_json::from_str::<Value>(&merged).unwrap(), expected);
    assert!(merged.starts_with("{\n\t\"scripts\""));

    let after = "[project]\ndependencies = ['rich']\n[tool.ruff]\nexclude = ['a.py']\n";
    assert!(runner_changed("pyproject.toml", "[project]\n", after));
    let merged = with_old_setup("pyproject.toml", "[project]\n", after);
    assert!(merged.contains("rich") && !merged.contains("a.py"), "{merged}");
    assert!(runner_changed(".prettierignore", "", "src/\n"));
}
