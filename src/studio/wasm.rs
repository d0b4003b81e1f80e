//! The way in from a browser's worker, which copies a request into memory and is told each line of the reply.

use std::sync::LazyLock;

use serde_json::json;

use super::requests::answer;
use crate::cancellation::Cancellation;
use crate::service::Service;

static SERVICE: LazyLock<Service> = LazyLock::new(Service::default);

#[link(wasm_import_module = "studio")]
unsafe extern "C" {
    fn tell(start: *const u8, length: usize);
    safe fn is_cancelled() -> bool;
}

fn say(line: &str) {
    // SAFETY: the worker only reads these bytes, and does so before it returns.
    unsafe { tell(line.as_ptr(), line.len()) }
}

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    Box::into_raw(vec![0_u8; length].into_boxed_slice()).cast()
}

/// # Safety
/// The bytes are those that `reserve` gave for this length, and are not used again.
#[unsafe(no_mangle)]
unsafe extern "C" fn ask(start: *mut u8, length: usize) {
    std::panic::set_hook(Box::new(|panic| say(&json!({ "crash": format!("sizeup has a bug: {panic}") }).to_string())));
    // SAFETY: as the caller promises.
    let request = unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(start, length)) };
    answer(&request, &SERVICE, Cancellation::when(|| is_cancelled()), |line| say(&line));
}
