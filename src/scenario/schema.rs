//! A JSON Schema of the scenario, for editors.

use serde_json::{Map, Value, json};

use super::keys::{self, Key, Shape};
use crate::limits;

/// Nothing but a name is required, since a file that `extends` another may give any part.
pub fn json_schema() -> String {
    let mut schema = table(keys::SCENARIO);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!(format!("sizeup scenario, format {}", keys::FORMAT));
    let value = json!({ "type": ["string", "number", "boolean", "array"], "items": describe(&Shape::Value) });
    schema["definitions"] = json!({ "value": value });
    format!("{schema:#}\n")
}

/// A pattern for one of the words, in any letter case.
fn any_of(words: &[&str]) -> String {
    let any_case = |word: &&str| word.chars().map(|c| format!("[{c}{}]", c.to_ascii_uppercase())).collect::<String>();
    format!(" *({}) *", words.iter().map(any_case).collect::<Vec<_>>().join("|"))
}

fn table(keys: &[Key]) -> Value {
    let properties = keys.iter().map(|key| {
        let mut property = describe(&key.shape);
        property["description"] = json!(key.about);
        (key.name.to_owned(), property)
    });
    json!({ "type": "object", "additionalProperties": false, "properties": properties.collect::<Map<_, _>>() })
}

fn describe(shape: &Shape) -> Value {
    let each = |entry: Value| json!({ "type": "object", "additionalProperties": entry });
    match shape {
        Shape::Text | Shape::Script => json!({ "type": "string" }),
        Shape::Whole(least, most) => json!({ "type": "integer", "minimum": least, "maximum": most }),
        Shape::Diagonal => json!({ "enum": [1, 1.5, 2] }),
        Shape::Maps => each(describe(&Shape::Text)),
        Shape::Truth => json!({ "type": "boolean" }),
        Shape::Formula => json!({ "type": ["string", "number", "boolean"] }),
        Shape::Name => json!({ "type": "string", "pattern": "\\S" }),
        Shape::Rounds => json!({ "anyOf": [describe(&Shape::Whole(1, limits::ROUNDS)), describe(&Shape::Text)] }),
        Shape::Words => json!({ "type": "array", "items": describe(&Shape::Name), "uniqueItems": true }),
        Shape::Axes => json!({ "type": "array", "items": describe(&Shape::Name), "minItems": 2, "maxItems": 2 }),
        Shape::Across => each(json!({ "type": "array", "minItems": 1, "items": describe(&Shape::Value) })),
        Shape::Tables => each(json!({ "anyOf": [describe(&Shape::Text), each(json!({ "type": "object" }))] })),
        Shape::Each(keys) => each(table(keys)),
        Shape::Value => json!({ "$ref": "#/definitions/value" }),
        // The list is for completion, and the pattern lets any letter case through.
        Shape::OneOf(words) => {
            json!({ "anyOf": [{ "enum": words }, { "type": "string", "pattern": format!("^{}$", any_of(words)) }] })
        }
        Shape::Phase => {
            json!({ "anyOf": [describe(&Shape::OneOf(keys::PHASES)), { "type": "string", "pattern": format!("^{} ", any_of(&["before", "after"])) }] })
        }
        Shape::Series => each(
            json!({ "type": "array", "items": { "type": ["string", "integer"] }, "minItems": 1, "maxItems": limits::FIGHTS }),
        ),
        Shape::BySide(words) => {
            let one = describe(&Shape::OneOf(words));
            json!({ "anyOf": [one, { "type": "string", "pattern": format!("^{0},{0}$", any_of(words)) }, { "type": "array", "items": one, "minItems": 2, "maxItems": 2 }] })
        }
        Shape::Bounds => json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 }),
        Shape::Params => each(json!({ "anyOf": [describe(&Shape::Value), table(keys::PARAM)] })),
        Shape::Roster => {
            let row = json!({ "type": "object", "properties": { "size": { "type": ["integer", "string"] } } });
            json!({ "anyOf": [describe(&Shape::Text), each(row)] })
        }
        Shape::Teams => {
            let members = json!({ "anyOf": [{ "type": ["string", "integer"] }, each(json!({ "type": ["integer", "string"], "minimum": 0 }))] });
            each(json!({ "anyOf": [members, { "type": "array", "items": members }] }))
        }
        Shape::State => {
            each(json!({ "anyOf": [{ "type": ["string", "integer", "boolean", "array"] }, table(keys::STATE)] }))
        }
        Shape::Bags => {
            let mut kind = each(describe(&Shape::Whole(-limits::FACE_VALUE, limits::FACE_VALUE)));
            kind["properties"] =
                json!({ "count": { "type": ["integer", "string"], "minimum": 0, "maximum": limits::TOKENS } });
            each(each(kind))
        }
        Shape::Table(keys) => table(keys),
        Shape::Named(keys) => {
            let mut item = table(keys);
            item["required"] = json!(["name"]);
            json!({ "type": "array", "items": item })
        }
    }
}
