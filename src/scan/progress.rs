//! One progress line for each running part of a scan. Nothing is drawn unless stderr is a terminal.

use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

pub struct Progress(MultiProgress);

impl Progress {
    pub fn new(is_shown: bool) -> Self {
        Self(MultiProgress::with_draw_target(if is_shown {
            ProgressDrawTarget::stderr()
        } else {
            ProgressDrawTarget::hidden()
        }))
    }

    pub fn during<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        if self.0.is_hidden() {
            return work();
        }
        // How long a part takes is not known beforehand, so the bar shows motion and the time so far.
        let frames = ["[==    ]", "[ ==   ]", "[  ==  ]", "[   == ]", "[    ==]", "[======]"];
        let style =
            ProgressStyle::with_template("{spinner:.cyan} {msg:18} {elapsed}").expect("a valid built-in template");
        let bar = self
            .0
            .add(ProgressBar::new_spinner().with_style(style.tick_strings(&frames)).with_message(name.to_owned()));
        bar.enable_steady_tick(Duration::from_millis(100));
        let result = work();
        bar.finish_and_clear();
        result
    }
}
