//! Ctrl-C does not reach a process group of its own, so apex holds it back until it has ended those groups.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Watch {
    /// The signal that came, or 0.
    received: Arc<AtomicUsize>,
    acts_at_once: Arc<AtomicBool>,
    holders: usize,
}

static WATCH: Mutex<Option<Watch>> = Mutex::new(None);

/// While any of these lives, a signal to stop is only noted. The last one to be dropped carries it out.
pub struct Deferred(Arc<AtomicUsize>);

impl Deferred {
    pub fn new() -> io::Result<Self> {
        let mut watch = WATCH.lock().unwrap_or_else(PoisonError::into_inner);
        let watch = match &mut *watch {
            Some(watch) => watch,
            none => none.insert(register()?),
        };
        watch.holders += 1;
        watch.acts_at_once.store(false, SeqCst);
        Ok(Self(watch.received.clone()))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(SeqCst) != 0
    }
}

fn register() -> io::Result<Watch> {
    let watch = Watch { received: Arc::default(), acts_at_once: Arc::default(), holders: 0 };
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, watch.received.clone(), signal as usize)?;
        flag::register_conditional_default(signal, watch.acts_at_once.clone())?;
    }
    Ok(watch)
}

impl Drop for Deferred {
    fn drop(&mut self) {
        let Some(watch) = &mut *WATCH.lock().unwrap_or_else(PoisonError::into_inner) else { return };
        watch.holders -= 1;
        watch.acts_at_once.store(watch.holders == 0, SeqCst);
        if watch.holders == 0 && self.has_come() {
            let _ = low_level::emulate_default_handler(self.0.load(SeqCst) as i32);
        }
    }
}
