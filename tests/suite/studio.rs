//! The studio's server, and its files in and out. `tests/browser/` tries the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::*;

pub struct Studio {
    pub folder: Folder,
    server: Child,
    host: String,
    path: String,
}

impl Studio {
    pub fn of(folder: Folder) -> Self {
        let mut command = folder.command("studio game.toml --port 0");
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, path) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { folder, server, host: host.to_owned(), path: format!("/{path}") }
    }

    /// The status and the body. HTTP/1.0 keeps the body in one piece.
    fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        let head = format!(
            "{start} HTTP/1.0\r\n{headers}Content-Type: application/json\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        // A server that refuses may hang up before it has read all.
        let _ = stream.write_all(format!("{head}{body}").as_bytes());
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn post(&self, end: &str, body: &Value) -> Value {
        let (_, reply) =
            self.send(&format!("POST {}{end}", self.path), &format!("Host: {}\r\n", self.host), &body.to_string());
        serde_json::from_str(reply.lines().last().unwrap()).unwrap()
    }

    fn project(&self) -> Value {
        self.post("open", &json!({}))["answer"].take()
    }

    pub fn ask(&self, mut question: Value) -> Value {
        question["project"] = self.project();
        self.post("ask", &question)
    }

    /// Makes each change in turn, and saves.
    #[track_caller]
    pub fn change(&self, changes: Value) -> &Folder {
        let project = self.project();
        let edited = self.post("ask", &json!({ "ask": "edit", "project": project, "changes": changes }));
        assert!(edited["error"].is_null(), "{edited}");
        let saved = self.post("save", &json!({ "files": edited["answer"], "saved": project["files"] }));
        assert_eq!(saved["answer"]["changed_on_disk"], json!([]), "{saved}");
        &self.folder
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
fn it_lets_nobody_else_in() {
    let studio = Studio::of(Folder::with(&duel("foe.hp -= d6")));
    let (host, open) = (format!("Host: {}\r\n", studio.host), format!("POST {}open", studio.path));
    assert!(studio.host.starts_with("127.0.0.1:") && studio.path.len() > 32);
    assert_eq!(studio.send(&open, &format!("{host}Origin: http://{}\r\n", studio.host), "").0, 200);
    for headers in [
        String::new(),
        "Host: other.example\r\n".to_owned(),
        format!("{host}Origin: http://127.0.0.1:1\r\n"),
        format!("{host}Origin: null\r\n"),
    ] {
        assert_eq!(studio.send(&open, &headers, "").0, 403, "{headers}");
    }
    for start in ["GET /".to_owned(), "POST /open".to_owned(), format!("GET {}game.toml", studio.path)] {
        assert_eq!(studio.send(&start, &host, "").0, 404, "{start}");
    }
    assert_eq!(studio.send(&format!("POST {}ask", studio.path), &host, &" ".repeat((20 << 20) + 1)).0, 413);
    assert!(studio.post("ask", &json!({ "ask": "nothing" }))["error"]["text"].as_str().unwrap().contains("no request"));
}

#[test]
fn no_file_but_the_scenarios_own_is_read_or_written() {
    let studio = Studio::of(Folder::with(&duel("foe.hp -= d6")));
    let private = "name,size\nHidden,1\n";
    studio.folder.write("private.csv", private);
    let (saved, path) = (studio.project()["files"].take(), studio.folder.path("private.csv"));
    let files = json!({ "game.toml": duel("stop").replace("1..2", path.to_str().unwrap()) });
    let previewed =
        studio.post("ask", &json!({ "ask": "preview", "project": { "main": "game.toml", "files": files } }));
    assert!(previewed["error"]["text"].as_str().unwrap().contains("not among the open files"));
    studio.post("save", &json!({ "files": files, "saved": saved }));
    assert!(!studio.project().to_string().contains("Hidden"));
    let refused = studio.post("save", &json!({ "files": { "private.csv": "" }, "saved": { "private.csv": private } }));
    assert!(refused["error"].is_object() && studio.folder.read("private.csv") == private);
}

#[test]
fn a_preview_says_when_it_is_rough() {
    let is_rough = |text: &str| {
        let studio = Studio::of(Folder::with(text));
        let mut previewed = studio.post("ask", &json!({ "ask": "preview", "project": studio.project() }));
        previewed["answer"]["picture"]["is_rough"].take()
    };
    assert_eq!(
        [duel("foe.hp -= d6"), case("party.toml"), case("tactics.toml")].map(|text| is_rough(&text)),
        [false, true, true]
    );
}

#[test]
fn a_save_writes_every_file_or_none() {
    let text = duel("foe.hp -= 1").replace("1..2", "list.csv");
    let folder = Folder::with(&text);
    folder.write("list.csv", "name,size\nImp,1\n");
    let mut permissions = folder.path("list.csv").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("list.csv"), permissions).unwrap();
    let studio = Studio::of(folder);
    let files = json!({ "game.toml": format!("# New.\n{text}"), "list.csv": "name,size\nImp,2\n" });
    let reply = studio.post("save", &json!({ "files": files, "saved": studio.project()["files"] }));
    assert!(reply["error"]["summary"].as_str().unwrap().contains("list.csv"));
    assert_eq!(studio.folder.read("game.toml"), text);
}

#[test]
fn an_error_offers_its_fixes() {
    let fixes = [
        ("foe.hpp -= 1", vec!["foe.hp -= 1"]),
        ("foe.hp -= hp", vec!["foe.hp -= me.hp"]),
        ("foe.hp -= 2 × d6", vec!["foe.hp -= 2 * d6"]),
        ("if d6 = 6 && d6 > 1 { foe.hp -= 1 }", vec!["if d6 == 6 && d6 > 1 { foe.hp -= 1 }"]),
        ("foe.hp -= 2d6ro<2", vec!["foe.hp -= 2d6ro<=2", "foe.hp -= 2d6ro<=1"]),
    ];
    for (wrong, right) in fixes {
        let studio = Studio::of(Folder::with(&duel(wrong)));
        let offered = studio.ask(json!({ "ask": "preview" }))["answer"]["error"]["fixes"].take();
        let fixed = |fix: &Value| {
            studio.ask(json!({ "ask": "edit", "changes": [fix["change"]] }))["answer"]["game.toml"].take()
        };
        assert_eq!(
            offered.as_array().unwrap().iter().map(fixed).collect::<Vec<_>>(),
            right.into_iter().map(duel).collect::<Vec<_>>()
        );
    }
}

fn encoded(files: &[(&str, &[u8])]) -> Value {
    files.iter().map(|(path, bytes)| json!({ "path": path, "base64": BASE64_STANDARD.encode(bytes) })).collect()
}

#[test]
fn picked_files_are_read_as_the_program_reads_them_and_saved_as_a_set_that_runs() {
    let studio = Studio::of(Folder::with(&duel("foe.hp -= d6")));
    let parent = duel("foe.hp -= d6 + me.size").replace("1..2", "lists/Beasts.csv");
    let list: Vec<u8> =
        "\u{feff}name\tsize\r\nBär\t1\r\nOrc\t2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let child = "# This is \"game.toml\".\nextends = \"../Bob's rules/game.toml\"\n";
    let flat = [
        ("game.toml", parent.as_bytes()),
        ("beasts.csv", &list),
        ("game.toml", child.as_bytes()),
        ("secret.csv", b"name\nHidden\n"),
    ];
    let game = studio.post("ask", &json!({ "ask": "open", "files": encoded(&flat) }))["answer"].take();
    let names = |game: &Value| game["files"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(names(&game), ["../Bob's rules/game.toml", "../Bob's rules/lists/Beasts.csv", "game.toml"]);
    assert_eq!(game["files"]["game.toml"], child);

    let saved =
        studio.post("ask", &json!({ "ask": "download", "project": game, "originals": game["originals"] }))["answer"]
            .take();
    let bytes = BASE64_STANDARD.decode(saved["base64"].as_str().unwrap()).unwrap();
    zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap().extract(studio.folder.path("set")).unwrap();
    assert_eq!(studio.folder.table("run set/game/game.toml --engine exact").len(), 4);
    assert_eq!(std::fs::read(studio.folder.path("set/Bob's rules/lists/Beasts.csv")).unwrap(), list);
    assert_eq!(studio.post("ask", &json!({ "ask": "open", "files": [saved] }))["answer"], game);
}

#[test]
fn a_folder_of_several_games_asks_which() {
    let (studio, text) = (Studio::of(Folder::with(&duel("stop"))), duel("foe.hp -= 1"));
    let files = encoded(&[
        ("f/base.toml", text.as_bytes()),
        ("f/a.toml", b"extends = 'base.toml'"),
        ("f/b.toml", b"extends = 'base.toml'"),
    ]);
    let open =
        |main: Value| studio.post("ask", &json!({ "ask": "open", "files": files, "main": main }))["answer"].take();
    assert_eq!(open(Value::Null)["choices"], json!(["f/base.toml", "f/a.toml", "f/b.toml"]));
    assert_eq!(open(json!("f/b.toml"))["files"], json!({ "b.toml": "extends = 'base.toml'", "base.toml": text }));
}
