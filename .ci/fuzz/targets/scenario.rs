//! Any bytes, as a scenario and its roster, load or give an error that can be shown.
#![no_main]

use std::sync::LazyLock;

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // What follows a zero byte is `sizes.csv`.
    let mut files = bytes.splitn(2, |&byte| byte == 0);
    let (scenario, roster) = (files.next().unwrap_or_default(), files.next().unwrap_or_default());
    // Without a separator, no path in the scenario can lead out of the scratch folder.
    let scenario: Vec<u8> = scenario.iter().map(|&byte| if b"/\\".contains(&byte) { b'%' } else { byte }).collect();
    std::fs::write(FOLDER.path().join("game.toml"), scenario).unwrap();
    std::fs::write(FOLDER.path().join("sizes.csv"), roster).unwrap();
    if let Err(error) = sizeup::Scenario::load(FOLDER.path().join("game.toml")) {
        assert!(error.to_string().contains("hint"));
    }
});
