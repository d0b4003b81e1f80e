//! The engines agree on any generated scenario.
#![no_main]

#[path = "../../../tests/suite/generate.rs"]
mod generate;

libfuzzer_sys::fuzz_target!(|choices: &[u8]| {
    generate::engines_agree(&generate::Generator(choices.iter()).scenario());
});
