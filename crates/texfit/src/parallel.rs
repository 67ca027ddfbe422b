//! Spreads assets over the cores.

use std::sync::Mutex;

use rayon::prelude::*;

/// Maps `items` on all threads, starting them in order, and returns the results in that order.
///
/// Each thread holds one item at a time. With rayon's own `map`, a thread that waits for help with one
/// image starts on another, and memory has no bound.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let items: Vec<T> = items.into_iter().collect();
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let worker_count = items.len().min(rayon::current_num_threads());
    let queue = Mutex::new(items.into_iter().zip(&mut results));
    let take_next = || queue.lock().expect("nothing panics under this lock").next();
    run_workers(worker_count, &|| {
        while let Some((item, result)) = take_next() {
            *result = Some(work(item));
        }
    });
    results.into_iter().flatten().collect()
}

/// Not generic, so that rayon's machinery is compiled once and not for each caller.
fn run_workers(worker_count: usize, worker: &(dyn Fn() + Sync)) {
    (0..worker_count).into_par_iter().with_max_len(1).for_each(|_| worker());
}

/// As [`map`], for work that can fail. Every item is tried, so that every failure is reported.
pub fn try_map<T: Send, R: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, Vec<E>> {
    let (mut results, mut errors) = (Vec::new(), Vec::new());
    for outcome in map(items, work) {
        match outcome {
            Ok(result) => results.push(result),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(results) } else { Err(errors) }
}
