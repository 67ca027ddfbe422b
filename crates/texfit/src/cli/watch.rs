//! `texfit build --watch`. It asks the disk again and again, which sees just what a build would: through links, and on
//! network drives.

use std::{
    collections::BTreeMap,
    fs::Metadata,
    path::PathBuf,
    thread::sleep,
    time::{Duration, Instant, SystemTime},
};

use texfit::build::{self, Request};

/// The least time between two looks. A save is over once two agree.
const PAUSE: Duration = Duration::from_millis(80);
/// In a large project, the pause is this many times as long as a look.
const IDLENESS: u32 = 8;

type Snapshot = BTreeMap<PathBuf, Option<FileState>>;

/// The metadata that changes when a file is edited or replaced.
#[derive(Clone, PartialEq, Eq)]
struct FileState {
    size_bytes: u64,
    modified: Option<SystemTime>,
    /// The device, the inode and the status change time. No rename or copy can preserve all three.
    #[cfg(unix)]
    identity: (u64, u64, (i64, i64)),
    /// The creation time. The file index would take opening the file, which can make an editor's save fail.
    #[cfg(not(unix))]
    identity: Option<SystemTime>,
}

impl From<Metadata> for FileState {
    fn from(metadata: Metadata) -> Self {
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.dev(), metadata.ino(), (metadata.ctime(), metadata.ctime_nsec()))
        };
        #[cfg(not(unix))]
        let identity = metadata.created().ok();
        Self { size_bytes: metadata.len(), modified: metadata.modified().ok(), identity }
    }
}

/// Calls `build` now, and after each change until the process is stopped.
pub fn watch(request: &Request, build: impl Fn()) -> ! {
    let mut built = snapshot(request);
    loop {
        build();
        // The build's own saving of the lock is no change.
        let lock = request.lock_path();
        built.extend(snapshot(request).remove_entry(&lock));
        built = next_change(request, &built);
    }
}

fn next_change(request: &Request, built: &Snapshot) -> Snapshot {
    let mut last = built.clone();
    loop {
        let start = Instant::now();
        let now = snapshot(request);
        match (now == *built, now == last) {
            (true, _) => sleep(PAUSE.max(start.elapsed() * IDLENESS)),
            (false, false) => sleep(PAUSE),
            (false, true) => return now,
        }
        last = now;
    }
}

fn snapshot(request: &Request) -> Snapshot {
    let files = build::inputs(request).unwrap_or_default().files;
    files.into_iter().map(|path| (path.clone(), path.metadata().ok().map(FileState::from))).collect()
}
