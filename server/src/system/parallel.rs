//! Spreads a command's reading over a few cores.

use std::sync::Mutex;

/// Each thread holds what it reads, so more would cost memory and compete with the user's agents.
const MAX_THREADS: usize = 4;

pub fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS))
}

/// The results are in the order of the items.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let helpers = threads().min(items.len()).saturating_sub(1);
    let (waiting, done) = (
        Mutex::new(items.into_iter().enumerate()),
        Mutex::new(Vec::new()),
    );
    let next = || waiting.lock().ok()?.next();
    let work_on = || {
        while let Some((index, item)) = next() {
            let result = work(item);
            done.lock()
                .expect("no work is done under it")
                .push((index, result));
        }
    };
    std::thread::scope(|scope| {
        (0..helpers).for_each(|_| drop(scope.spawn(work_on)));
        work_on();
    });
    let mut done = done.into_inner().expect("no work is done under it");
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_item_is_worked_once_and_keeps_its_place() {
        let doubled = super::map((0..1000).collect(), |number| number * 2);
        assert_eq!(doubled, Vec::from_iter((0..2000).step_by(2)));
    }
}
