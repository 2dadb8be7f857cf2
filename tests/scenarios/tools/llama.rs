//! A real llama.cpp server. This shows that the wire works, and nothing of how well a model codes.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use serde_json::json;

use crate::world::{World, eventually, feature, write};

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
#[ignore = "needs llama-server and a model: scripts/test-tools"]
fn a_streamed_tool_call_from_llama_cpp_writes_a_file_and_its_result_is_taken_back() {
    let [program, model] = ["LLAMA_SERVER", "LLAMA_MODEL"].map(|name| env::var(name).expect(name));
    let world = World::new();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let log = world.root.join("llama.log");
    let mut server = Command::new("nice");
    server.args([&program, "--model", &model, "--port", &port, "--threads", "1", "--parallel", "1", "--temp", "0"]);
    server.args(["--ctx-size", "4096", "--offline", "--jinja", "--chat-template", include_str!("llama.jinja")]);
    server.env_clear().env("PATH", "/usr/bin:/bin").stdout(Stdio::null()).stderr(fs::File::create(&log).unwrap());
    let _server = Server(server.spawn().unwrap());
    eventually("the model is loaded", || fs::read_to_string(&log).unwrap().contains("listening on"));

    world.configure(&format!(
        "turns = 2\n[agents.llama]\nkind = \"builtin\"\nprovider = \"openai-compatible\"\nmodel = \"tiny\"\n\
         base_url = \"http://127.0.0.1:{port}\""
    ));
    let config = fs::read_to_string(world.data.join("config.toml")).unwrap();
    write(&world.data.join("config.toml"), &config.replace("[roles]\n", "[roles]\nimplementer = \"llama\"\n"));
    write(&world.data.join("prompts/implementer.md"), "Write hello to the file greeting.txt");
    let mut chore = feature(1, &[]);
    (chore["kind"], chore["verification"]) = (json!("chore"), json!("grep -x hello greeting.txt"));
    world.plan(&[chore]);
    let outcome = world.sereno(&["run", "--unattended"]);

    assert_eq!(
        outcome.code,
        Some(0),
        "{outcome:?}\n{:?}\n{}",
        world.sereno(&["log", "1"]),
        fs::read_to_string(&log).unwrap()
    );
    let branch = world.git(&["branch", "--list", "sereno/*", "--format=%(refname)"]);
    assert_eq!(world.git(&["show", &format!("{branch}:greeting.txt")]), "hello");
}
