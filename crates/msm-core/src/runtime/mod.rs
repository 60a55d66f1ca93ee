//! Runs a command in slices of time, on one thread or many.
//!
//! A command is a future, and its parallel phases are one future for each thread. Long loops await
//! [`Worker::checkpoint`], which suspends them when the slice is over. Between slices the host is free to
//! report progress, to let a page draw, or to cancel the command by dropping it. So all thread modes run the
//! same code, and none needs a flag in shared memory.

mod memory;
mod trace;
pub mod wipe;

pub use memory::{Buffer, CACHE_LINE, Memory, heap_size};
pub use trace::{Phase, Trace};

use std::ops::Range;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::task::{Context, Poll, Waker};

use crate::Error;

/// One thread's share of a parallel phase.
pub type Work<'a> = Pin<Box<dyn Future<Output = ()> + Send + 'a>>;

/// The most tasks of one phase whose times are kept. The trace must fit in the memory's headroom.
const TRACED_TASKS: usize = 1024;

pub struct Runtime {
    pub threads: usize,
    pub memory: Memory,
    /// Milliseconds. Each thread's clock may have its own origin.
    clock: fn() -> f64,
    state: Mutex<State>,
    /// Set by the first worker whose time is up, so that the others stop with it.
    pausing: AtomicBool,
    work_done: AtomicUsize,
}

#[derive(Default)]
struct State {
    /// When the slice ends, by the clock of the thread that polls the command.
    deadline: f64,
    /// What was left of the slice when the workers were last resumed.
    time_left: f64,
    trace: Trace,
}

/// Locks a mutex. A panic ends the whole command, so poisoning carries no news.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// Takes the next item of a queue that threads share.
pub fn take_next<I: Iterator>(queue: &Mutex<I>) -> Option<I::Item> {
    lock(queue).next()
}

fn poll<T>(future: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

async fn suspend() {
    let mut resumed = false;
    std::future::poll_fn(
        |_| if std::mem::replace(&mut resumed, true) { Poll::Ready(()) } else { Poll::Pending },
    )
    .await;
}

impl Runtime {
    pub fn new(threads: usize, memory: Memory, clock: fn() -> f64) -> Self {
        Self { threads, memory, clock, state: Mutex::default(), pausing: false.into(), work_done: 0.into() }
    }

    /// Runs `command` for about `milliseconds`.
    pub fn run_slice<T>(
        &self,
        command: Pin<&mut (impl Future<Output = T> + ?Sized)>,
        milliseconds: f64,
    ) -> Poll<T> {
        lock(&self.state).deadline = (self.clock)() + milliseconds;
        poll(command)
    }

    /// Runs `command` to its end.
    pub fn block_on<T>(&self, command: impl Future<Output = T>) -> T {
        let mut command = pin!(command);
        loop {
            if let Poll::Ready(output) = self.run_slice(command.as_mut(), f64::INFINITY) {
                return output;
            }
        }
    }

    pub fn progress(&self) -> f64 {
        lock(&self.state).trace.progress(self.work_done.load(Relaxed))
    }

    /// The trace so far. Progress starts again from zero.
    pub fn take_trace(&self) -> Trace {
        std::mem::take(&mut lock(&self.state).trace)
    }

    /// Starts a phase that takes `share` of what is left of the command, and whose workers report `work` in all.
    pub fn begin_phase(&self, name: &'static str, share: f64, work: usize) {
        lock(&self.state).trace.begin(name, share, work);
        self.work_done.store(0, Relaxed);
    }

    /// Runs `work` on up to `workers` threads, until all are done. It must make no large allocation.
    pub fn parallel<'a, F: Future<Output = ()> + Send + 'a>(
        &'a self,
        workers: usize,
        mut work: impl FnMut(Worker<'a>) -> F,
    ) -> impl Future<Output = ()> + 'a {
        let worker = |thread| Worker { runtime: self, thread, deadline: 0.0, task_start: 0.0 };
        self.join(
            (0..workers.min(self.threads))
                .map(|thread| Some(Box::pin(work(worker(thread))) as Work))
                .collect(),
        )
    }

    async fn join(&self, mut workers: Vec<Option<Work<'_>>>) {
        while !workers.is_empty() {
            if lock(&self.state).deadline < (self.clock)() {
                suspend().await;
            }
            self.resume(&mut workers);
            workers.retain(Option::is_some);
            if !workers.is_empty() {
                suspend().await;
            }
        }
    }

    /// Polls each worker once, on a thread of its own, and clears those that finish.
    fn resume(&self, workers: &mut [Option<Work<'_>>]) {
        let mut state = lock(&self.state);
        state.time_left = state.deadline - (self.clock)();
        drop(state);
        self.pausing.store(false, Relaxed);
        let resume =
            |worker: &mut Option<Work<'_>>| drop(worker.take_if(|work| poll(work.as_mut()).is_ready()));

        #[cfg(feature = "parallel")]
        if let [own, others @ ..] = workers
            && !others.is_empty()
        {
            let size = heap_size();
            rayon::in_place_scope(|scope| {
                for worker in others {
                    scope.spawn(|_| {
                        resume(worker);
                        // The host reaches only the stack of the thread that polls the command.
                        wipe::wipe_stack();
                    });
                }
                resume(own);
            });
            lock(&self.state).trace.grew_in_parallel |= heap_size() != size;
            return;
        }
        workers.iter_mut().for_each(resume);
    }

    /// Calls `step` on each item for each piece of its range, in order. Items go to threads as they come
    /// free. Gives the error of the first item that fails; all items before that one are complete.
    pub async fn for_each<T: Send>(
        &self,
        items: impl ExactSizeIterator<Item = (T, Range<usize>)> + Send,
        piece: usize,
        step: impl Fn(&mut T, Range<usize>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let workers = items.len();
        let (queue, failure) = (&Mutex::new(items.enumerate()), &Mutex::new(None::<(usize, Error)>));
        let step = &step;
        self.parallel(workers, |mut worker| async move {
            worker.start();
            'items: while lock(failure).is_none() {
                let Some((order, (mut item, range))) = take_next(queue) else { break };
                for range in pieces(range, piece) {
                    if let Err(error) = step(&mut item, range.clone()) {
                        let mut failure = lock(failure);
                        *failure = failure.filter(|&(first, _)| first < order).or(Some((order, error)));
                        break 'items;
                    }
                    worker.report(range.len());
                    worker.checkpoint().await;
                }
                worker.end_task();
            }
        })
        .await;
        lock(failure).map_or(Ok(()), |(_, error)| Err(error))
    }
}

/// Does `work` if a constant says so. Under a plain `if`, the points at which it resumes would keep its code in
/// every module.
#[inline(always)]
pub fn only_if<'a>(
    is_wanted: bool,
    work: impl Future<Output = Result<(), Error>> + 'a,
) -> std::pin::Pin<Box<dyn Future<Output = Result<(), Error>> + 'a>> {
    if is_wanted { Box::pin(work) } else { Box::pin(std::future::ready(Ok(()))) }
}

/// `range` in consecutive pieces of `length`, the last perhaps shorter.
pub fn pieces(range: Range<usize>, length: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    range.clone().step_by(length).map(move |start| start..range.end.min(start + length))
}

/// One thread's link to the runtime during a parallel phase.
pub struct Worker<'a> {
    runtime: &'a Runtime,
    thread: usize,
    deadline: f64,
    /// Moved forward by each pause, so that a task's time counts only its work.
    task_start: f64,
}

impl Worker<'_> {
    /// Starts this thread's clock. The first call of any work.
    pub fn start(&mut self) {
        self.task_start = (self.runtime.clock)();
        self.deadline = self.task_start + lock(&self.runtime.state).time_left;
    }

    /// Counts `work` towards the phase's progress.
    pub fn report(&self, work: usize) {
        self.runtime.work_done.fetch_add(work, Relaxed);
    }

    /// Pauses here if the slice is over.
    pub async fn checkpoint(&mut self) {
        let runtime = self.runtime;
        let now = (runtime.clock)();
        if now > self.deadline || runtime.pausing.load(Relaxed) {
            runtime.pausing.store(true, Relaxed);
            let spent = now - self.task_start;
            suspend().await;
            self.start();
            self.task_start -= spent;
        }
    }

    /// Records the time since the last task ended.
    pub fn end_task(&mut self) {
        let now = (self.runtime.clock)();
        let mut state = lock(&self.runtime.state);
        if let Some(phase) = state.trace.phases.last_mut().filter(|phase| phase.tasks.len() < TRACED_TASKS) {
            phase.tasks.push((self.thread, now - self.task_start));
        }
        self.task_start = now;
    }
}
