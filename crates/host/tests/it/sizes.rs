use std::fs;

use sereno_host::Config;

#[test]
fn a_projects_sandbox_limits_win_over_the_general_ones_and_a_size_needs_its_unit() {
    let folder = tempfile::tempdir().unwrap();
    let load = |text: &str| {
        let file = folder.path().join("config.toml");
        fs::write(&file, text).unwrap();
        Config::load(&file)
    };
    let text =
        "[sandbox]\nmemory = \"512 MB\"\ndisk = \"1.5gb\"\n[projects.\"/shop\"]\nmemory = \"8G\"\nprocesses = 99\n";
    let grants = load(text).unwrap().grants_for("/shop".as_ref());
    assert_eq!([grants.memory, grants.disk, grants.processes], [Some(8 << 30), Some(1536 << 20), Some(99)]);
    for wrong in ["memory = 512", "memory = \"512\"", "disk = \"-1 GB\"", "disk = \"0 MB\"", "processes = 0"] {
        assert!(load(&format!("[sandbox]\n{wrong}\n")).unwrap_err().place.unwrap().ends_with(":2"), "{wrong}");
    }
}
