//! Filling in a template. The engine escapes every value that is not marked safe.

use std::sync::LazyLock;

use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::drawn::Drawn;
use crate::diagnostic::{Error, Result};
use crate::report::Document;
use crate::scenario::Scenario;

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    macro_rules! templates {
        ($($name:literal),*) => { [$(($name, include_str!(concat!("templates/", $name)))),*] };
    }
    let mut environment = Environment::new();
    // The built-in filters are slow to compile, and this is the only one that the pages need.
    environment.add_filter("length", |value: &minijinja::Value| value.len());
    for (name, text) in templates![
        "layout.html",
        "parts.html",
        "report.html",
        "pairing.html",
        "study.html",
        "gallery.html",
        "card.html",
        "links.html",
        "style.css",
        "matrix.css",
        "print.css",
        "page.js",
        "chooser.js",
        "player.js",
        "board.css",
        "live.html"
    ] {
        environment.add_template(name, text).expect("the built-in templates are valid");
    }
    environment
});

pub fn render(template: &str, values: &Value) -> Result<String> {
    let rendered = TEMPLATES.get_template(template).and_then(|template| template.render(Serde(values)));
    rendered.map_err(|cause| Error::new(format!("cannot write the page: {cause}")))
}

/// `overrides` are the flags that changed the scenario for it.
pub fn study(document: &Document, charts: &[Drawn], scenario: Option<&Scenario>, overrides: &str) -> Result<String> {
    render(
        "study.html",
        &json!({
            "title": document.title,

            "overrides": overrides, "assumptions": scenario.map(super::rules::assumptions),
            "blocks": document.blocks,
            "charts": charts.iter().map(Drawn::for_page).collect::<Value>(),
        }),
    )
}
