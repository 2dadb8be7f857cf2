use serde_json::{Value, json};
use sereno_ecosystems::{
    is_under_test, loaded_by_settings, preloaded_files, runner_changed, scripts_behind, with_old_setup,
};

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
    let found = Vec::from_iter(scripts_behind("make check", &[], &read));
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

#[test]
fn scripts_are_followed_into_folders_through_variables_and_to_their_rules() {
    let files = [
        (
            "Makefile",
            ".PHONY: all\nTOOLS = tools\nLINT := sh $(TOOLS)/style.sh\nall: web\n\n\t$(LINT)\nweb:\n\t$(MAKE) -C web\nrun:\n\tsh run.sh\n",
        ),
        ("justfile", "lint:\n    python3 tools/lint.py\n"),
        ("run.sh", ""),
        ("tools/style.sh", "grep -f \"$(dirname \"$0\")/banned.txt\" src\ncd tools; sh style.sh\n"),
        ("tools/banned.txt", ""),
        ("tools/lint.py", "import rules, shop\n"),
        ("tools/rules.py", ""),
        ("tools/release.py", ""),
        ("shop.py", ""),
        ("web/Makefile", "check:\n\tnpm run lint\n"),
        ("web/package.json", r#"{"scripts": {"lint": "run-s 'lint:*'", "lint:a": "node ../lint.js"}}"#),
        ("lint.js", "require('./shop')"),
    ];
    let paths = files.map(|(path, _)| path.to_owned());
    let read = |wanted: &str| files.iter().find(|(path, _)| *path == wanted).map(|(_, text)| (*text).to_owned());
    let behind = |command| Vec::from_iter(scripts_behind(command, &paths, &read));
    assert_eq!(behind("make -j 2"), ["lint.js", "tools/banned.txt", "tools/style.sh"]);
    assert_eq!(behind("just lint"), ["tools/lint.py", "tools/rules.py"]);
    for command in
        ["(cd web && npm run lint)", "npm --prefix web run lint", "npm run lint --workspaces", "pnpm -r lint"]
    {
        assert_eq!(behind(command), ["lint.js"], "{command}");
    }
    let loaded = loaded_by_settings("web/eslint.config.js", "import rules from './lint/rules';\nsetupFiles: 'boot.ts'");
    assert!(["web/lint/rules.js", "web/boot.ts"].iter().all(|path| loaded.contains(&(*path).to_owned())), "{loaded:?}");
}

#[test]
fn a_script_is_under_test_only_if_a_test_imports_or_runs_it() {
    for test in
        ["import os, cli\n", "from shop.cli import main\n", "from shop import cli\n", "run(['python3', 'cli.py'])"]
    {
        assert!(is_under_test("shop/cli.py", test), "{test}");
    }
    assert!(is_under_test("src/cli.ts", "import { main } from '../src/cli';"));
    assert!(!is_under_test("tools/check.py", "import shop\n# check it\nshop.run('check')\n"));
}
