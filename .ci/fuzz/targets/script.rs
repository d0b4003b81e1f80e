//! Any text, as a script, gets an answer or an error that can be shown.
#![no_main]

libfuzzer_sys::fuzz_target!(|script: &str| {
    if let Err(error) = sizeup::odds(script) {
        assert!(error.to_string().contains("hint"));
    }
});
