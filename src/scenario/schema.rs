//! A JSON Schema of the scenario, for editors.

use serde_json::{Map, Value, json};

use super::keys::{self, Key, Shape};
use crate::limits;

/// Nothing but a name is required, since a file that `extends` another may give any part.
pub fn json_schema() -> String {
    let mut schema = table(keys::SCENARIO);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!(format!("sizeup scenario, format {}", keys::FORMAT));
    format!("{schema:#}\n")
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
        Shape::Text => json!({ "type": "string" }),
        Shape::Whole(least, most) => json!({ "type": "integer", "minimum": least, "maximum": most }),
        Shape::Truth => json!({ "type": "boolean" }),
        Shape::Formula => json!({ "type": ["string", "integer", "boolean"] }),
        Shape::Rounds => json!({ "anyOf": [describe(&Shape::Whole(1, limits::ROUNDS)), describe(&Shape::Text)] }),
        Shape::Words => json!({ "type": "array", "items": { "type": "string" } }),
        Shape::Across => each(json!({ "type": "array", "minItems": 1, "items": describe(&Shape::Value) })),
        Shape::Tables => each(describe(&Shape::Roster)),
        Shape::Each(keys) => each(table(keys)),
        Shape::Value => {
            json!({ "type": ["string", "number", "boolean", "array"], "items": { "type": ["string", "number", "boolean"] } })
        }
        Shape::OneOf(words) => {
            // The list is for completion, and the pattern lets any letter case through.
            let any_case =
                |word: &&str| word.chars().map(|c| format!("[{c}{}]", c.to_ascii_uppercase())).collect::<String>();
            let pattern = format!("^ *({}) *$", words.iter().map(any_case).collect::<Vec<_>>().join("|"));
            json!({ "anyOf": [{ "enum": words }, { "type": "string", "pattern": pattern }] })
        }
        Shape::BySide(words) => {
            let one = describe(&Shape::OneOf(words));
            json!({ "anyOf": [one, { "type": "array", "items": one, "minItems": 2, "maxItems": 2 }] })
        }
        Shape::Bounds => json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 }),
        Shape::Params => each(json!({ "anyOf": [describe(&Shape::Value), table(keys::PARAM)] })),
        Shape::Roster => {
            let row = json!({ "type": "object", "properties": { "size": { "type": ["integer", "string"] } } });
            json!({ "anyOf": [describe(&Shape::Text), each(row)] })
        }
        Shape::Teams => {
            let members = json!({ "anyOf": [{ "type": ["string", "integer"] }, each(describe(&Shape::Formula))] });
            each(json!({ "anyOf": [members, { "type": "array", "items": members }] }))
        }
        Shape::State => each(describe(&Shape::Formula)),
        Shape::Bags => {
            let mut kind = each(describe(&Shape::Whole(-limits::FACE_VALUE, limits::FACE_VALUE)));
            kind["properties"] = json!({ "count": { "type": ["integer", "string"] } });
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
