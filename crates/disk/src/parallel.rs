//! Doing the same work for many items on several threads.

use std::num::NonZero;
use std::{panic, thread};

use sereno_protocol::Result;

/// Other jobs run too, and each thread costs memory.
const MOST_THREADS: usize = 8;

/// The results are in the order of `all`. Fewer items than `least_a_thread` are not worth a thread.
pub fn in_parallel<T: Sync, R: Send>(
    all: &[T],
    least_a_thread: usize,
    work: &(dyn Fn(&T) -> Result<R> + Sync),
) -> Result<Vec<R>> {
    let of_chunk = |chunk: &[T]| chunk.iter().map(work).collect::<Result<Vec<_>>>();
    if all.len() <= least_a_thread {
        return of_chunk(all);
    }
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
    let mut chunks = all.chunks(all.len().div_ceil(threads).max(least_a_thread));
    let parts = thread::scope(|scope| {
        let own = chunks.next();
        let workers: Vec<_> = chunks.map(|chunk| scope.spawn(move || of_chunk(chunk))).collect();
        let theirs = workers.into_iter().map(|one| one.join().unwrap_or_else(|bug| panic::resume_unwind(bug)));
        own.map(of_chunk).into_iter().chain(theirs).collect::<Result<Vec<_>>>()
    });
    Ok(parts?.into_iter().flatten().collect())
}
