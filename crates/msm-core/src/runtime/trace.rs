//! What a command did: its progress while it runs, and its task times afterwards.

#[derive(Clone, Default)]
pub struct Trace {
    pub phases: Vec<Phase>,
    /// Whether wasm memory grew while several threads ran, which some engines mishandle.
    pub grew_in_parallel: bool,
}

#[derive(Clone)]
pub struct Phase {
    pub name: &'static str,
    /// The thread and the milliseconds of each task.
    pub tasks: Vec<(usize, f64)>,
    /// The part of the command's progress that this phase covers.
    pub(super) progress: std::ops::Range<f64>,
    pub(super) work: usize,
}

impl Trace {
    /// Starts a phase that takes `share` of what is left of the command.
    pub(super) fn begin(&mut self, name: &'static str, share: f64, work: usize) {
        let start = self.phases.last().map_or(0.0, |phase| phase.progress.end);
        self.phases.push(Phase {
            name,
            tasks: Vec::new(),
            progress: start..start + share * (1.0 - start),
            work,
        });
    }

    pub(super) fn progress(&self, work_done: usize) -> f64 {
        self.phases.last().map_or(0.0, |Phase { progress, work, .. }| {
            let fraction = (work_done as f64 / (*work).max(1) as f64).min(1.0);
            (progress.start + fraction * (progress.end - progress.start)).min(progress.end)
        })
    }
}
