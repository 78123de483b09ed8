//! Holding back Ctrl+C while settings are written, so that no draft of one is left behind.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

/// A signal that came meanwhile ends the process when this is dropped.
#[derive(Default)]
pub struct HeldInterrupts {
    caught: Arc<AtomicUsize>,
    is_over: Arc<AtomicBool>,
}

impl HeldInterrupts {
    pub fn start() -> Self {
        let held = Self::default();
        for &signal in TERM_SIGNALS {
            // If this fails, the next installer removes the draft, as it does after a kill.
            let _ = flag::register_usize(signal, held.caught.clone(), signal as usize)
                .and_then(|_| flag::register_conditional_default(signal, held.is_over.clone()));
        }
        held
    }
}

impl Drop for HeldInterrupts {
    fn drop(&mut self) {
        self.is_over.store(true, SeqCst);
        if let signal @ 1.. = self.caught.load(SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
