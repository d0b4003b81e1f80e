//! Runs every command of the tutorial, in order, and holds it to what it shows.

use crate::support::*;

#[test]
fn every_command_in_the_tutorial_does_what_it_says() {
    let (tutorial, folder) = (std::fs::read_to_string(repository("docs/tutorial.md")).unwrap(), Folder::new());
    let blocks = tutorial.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let commands: Vec<&str> = blocks.flat_map(|block| block.split("\n$ sizeup ").skip(1)).collect();
    assert_eq!(commands.len(), tutorial.matches("$ sizeup ").count());
    for command in &commands {
        let (arguments, shown) = command.split_once('\n').unwrap_or((command, ""));
        let shown: Vec<&str> = shown.lines().map(str::trim).filter(|line| *line != "…").collect();
        folder.run(arguments).exits(i32::from(arguments.ends_with("# exits 1"))).says(&shown);
    }
    assert!(commands.len() >= 10);
}
