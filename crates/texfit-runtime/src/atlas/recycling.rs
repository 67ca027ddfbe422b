//! An atlas of equal cells that shows a window on any number of images.

use std::{
    cmp::Reverse,
    sync::Arc,
    task::{Context, Waker},
};

use foldhash::HashMap;

use super::{
    AtlasOptions, Failure, Handle, Loader, OptionsError, Placement, Source, Upload, Work,
    handle::Table,
    pages::Pages,
    source::{Fetched, Load},
};
use crate::{ColourSpace, Format, Orientation, Rect, Size, Swizzle, Texture};

/// Past this many, the failures that were requested longest ago are forgotten.
const MOST_FAILURES: usize = 4096;

/// The shape of a [`RecyclingAtlas`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RecyclingOptions {
    /// Its pages.
    pub atlas: AtlasOptions,
    /// The largest image that a cell holds.
    pub cell: Size,
}

impl RecyclingOptions {
    /// One page with no mips and no margin, for sRGB images that are stored top row first with straight alpha.
    /// Nothing is left for the first image to settle, since which comes first depends on how the list is scrolled.
    pub fn new(format: Format, size: Size, cell: Size) -> Self {
        let atlas = AtlasOptions {
            margin: 0,
            colour_space: Some(if format.has_srgb_form() { ColourSpace::Srgb } else { ColourSpace::Linear }),
            orientation: Some(Orientation::TopDown),
            swizzle: Some(Swizzle::IDENTITY),
            premultiplied: Some(false),
            ..AtlasOptions::new(format, size)
        };
        Self { atlas, cell }
    }
}

/// What has become of a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    /// It has been requested, and is not in a cell yet.
    Loading,
    /// It is in a cell.
    Shown(Placement),
    /// It is not fetched again until it is forgotten.
    Failed(Failure),
}

#[derive(Debug)]
struct Entry {
    status: Status,
    /// The number of its first request while it loads, which makes it newer or older than other loads.
    first_request: u64,
    last_request: u64,
}

/// The images of a scrolling list. Each frame, [`request`](Self::request) every one that is visible, then
/// [`update`](Self::update) and [`flush`](Self::flush).
///
/// The newest requests load first. A loaded image takes an empty cell, or else that of the image that was requested
/// longest ago. One that was requested this frame is never evicted, nor any for a file that turns out to be bad.
///
/// ```
/// use texfit_runtime::atlas::{Files, Loader, RecyclingAtlas, RecyclingOptions, Work};
/// use texfit_runtime::{Format, Size};
///
/// let options = RecyclingOptions::new(Format::Bc7, Size::new(1024, 1024), Size::new(256, 256));
/// let mut icons = RecyclingAtlas::new(options, Loader::new(Files("icons".into())))?;
/// assert_eq!(icons.cell_count(), 16);
///
/// if let Some(placement) = icons.request("sword.dds") {
///     println!("draw {:?}", placement.uv());
/// }
/// icons.update(Work::files(4));
/// icons.flush(|upload| println!("upload {:?}", upload.rect));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct RecyclingAtlas<S: Source> {
    loader: Loader<S>,
    pages: Pages,
    cells: Cells,
    entries: HashMap<Arc<str>, Entry>,
    shown: Table<Placement>,
    /// Requests that have not been started, the newest last.
    waiting: Vec<Arc<str>>,
    loads: Vec<(Arc<str>, Load<S>)>,
    failures: usize,
    /// How many requests there have been, and how many before this frame.
    requests: u64,
    frame_start: u64,
}

/// Hands out cells, in rows and then pages.
#[derive(Debug)]
struct Cells {
    largest: Size,
    step: Size,
    grid: Size,
    count: usize,
    /// How many have ever been used.
    used: usize,
    freed: Vec<(usize, [u32; 2])>,
}

impl Cells {
    fn new(RecyclingOptions { atlas, cell }: RecyclingOptions) -> Result<Self, OptionsError> {
        atlas.check(cell)?;
        let needed = atlas.needed(cell).expect("it has been checked");
        let step = needed.to_whole_blocks(atlas.alignment());
        let grid = Size::new(
            (atlas.size.width - needed.width) / step.width + 1,
            (atlas.size.height - needed.height) / step.height + 1,
        );
        Ok(Self {
            largest: cell,
            step,
            grid,
            count: grid.area().saturating_mul(atlas.max_pages),
            used: 0,
            freed: Vec::new(),
        })
    }

    fn empty_count(&self) -> usize {
        self.count - self.used + self.freed.len()
    }

    /// The page and corner of an empty cell, of which there must be one.
    fn take(&mut self) -> (usize, [u32; 2]) {
        self.freed.pop().unwrap_or_else(|| {
            let (page, cell) = (self.used / self.grid.area(), (self.used % self.grid.area()) as u32);
            self.used += 1;
            (page, [cell % self.grid.width * self.step.width, cell / self.grid.width * self.step.height])
        })
    }
}

impl<S: Source> RecyclingAtlas<S> {
    /// An atlas with one empty page, whose upload is waiting.
    pub fn new(options: RecyclingOptions, loader: Loader<S>) -> Result<Self, OptionsError> {
        Ok(Self {
            loader,
            cells: Cells::new(options)?,
            pages: Pages::new(options.atlas),
            entries: HashMap::default(),
            shown: Table::new(),
            waiting: Vec::new(),
            loads: Vec::new(),
            failures: 0,
            requests: 0,
            frame_start: 0,
        })
    }

    /// Asks for `path` in this frame. It gives nothing until the image has loaded.
    #[inline]
    pub fn request(&mut self, path: &str) -> Option<Placement> {
        self.requests += 1;
        let Some(entry) = self.entries.get_mut(path) else {
            self.add_request(path.into());
            return None;
        };
        entry.last_request = self.requests;
        if let Status::Shown(placement) = entry.status { Some(placement) } else { None }
    }

    #[cold]
    fn add_request(&mut self, path: Arc<str>) {
        let entry =
            Entry { status: Status::Loading, first_request: self.requests, last_request: self.requests };
        self.entries.insert(path.clone(), entry);
        self.waiting.push(path);
    }

    /// Ends the frame: cancels the loads that were not requested in it, and places up to `limit` that are ready.
    pub fn update(&mut self, mut limit: Work) {
        self.cancel_unwanted();
        if !self.waiting.is_empty() || !self.loads.is_empty() {
            let mut evictable = self.evictable();
            let mut context = Context::from_waker(Waker::noop());
            // With every cell on screen, loads wait: a file that had nowhere to go would be fetched again and again.
            while limit.has_room() && (self.cells.empty_count() > 0 || !evictable.is_empty()) {
                self.start_loads();
                let Some(ready) = self.loads.iter_mut().position(|(_, load)| load.advance(&mut context))
                else {
                    break;
                };
                let (path, load) = self.loads.remove(ready);
                let fetched = load.into_result();
                limit.spend(&fetched);
                self.finish(&path, fetched, &mut evictable);
            }
        }
        self.forget_old_failures();
        self.frame_start = self.requests;
    }

    fn cancel_unwanted(&mut self) {
        let mut is_wanted = |path: &Arc<str>| {
            self.entries[path].last_request > self.frame_start || self.entries.remove(path).is_none()
        };
        self.waiting.retain(&mut is_wanted);
        self.loads.retain(|(path, _)| is_wanted(path));
    }

    /// The images that were not requested in this frame, the one requested longest ago last.
    fn evictable(&self) -> Vec<Arc<str>> {
        let is_idle = |entry: &Entry| {
            matches!(entry.status, Status::Shown(_)) && entry.last_request <= self.frame_start
        };
        let mut idle: Vec<_> = self
            .entries
            .iter()
            .filter(|(_, entry)| is_idle(entry))
            .map(|(path, entry)| (entry.last_request, path))
            .collect();
        let most_needed = self.waiting.len() + self.loads.len();
        if most_needed < idle.len() {
            idle.select_nth_unstable(most_needed);
            idle.truncate(most_needed);
        }
        idle.sort_unstable();
        idle.into_iter().rev().map(|(_, path)| path.clone()).collect()
    }

    fn start_loads(&mut self) {
        while self.loads.len() < self.loader.at_once.get()
            && let Some(path) = self.waiting.pop()
        {
            let load = Load::start(&mut self.loader.source, &path);
            self.loads.push((path, load));
        }
        self.loads.sort_by_key(|(path, _)| Reverse(self.entries[path].first_request));
    }

    fn finish(&mut self, path: &str, fetched: Fetched, evictable: &mut Vec<Arc<str>>) {
        let placed = fetched.and_then(|file| self.place(&self.loader.reader.read(&file)?, evictable));
        self.failures += usize::from(placed.is_err());
        let entry = self.entries.get_mut(path).expect("every load has an entry");
        entry.status = placed.map_or_else(Status::Failed, Status::Shown);
    }

    fn place(&mut self, image: &Texture, evictable: &mut Vec<Arc<str>>) -> Result<Placement, Failure> {
        self.pages.check(image)?;
        if image.size.width > self.cells.largest.width || image.size.height > self.cells.largest.height {
            return Err(Failure::NoSpace(image.size));
        }
        if self.cells.empty_count() == 0 {
            self.forget(&evictable.pop().expect("a load is finished only if there is room"));
        }
        let ((page, [x, y]), page_size) = (self.cells.take(), self.pages.options().size);
        let placement = *self.shown.insert(|handle| Placement {
            handle,
            page,
            rect: Rect::at(x, y, image.size),
            page_size,
        });
        self.pages.write(&placement, image);
        Ok(placement)
    }

    fn forget_old_failures(&mut self) {
        if self.failures > MOST_FAILURES {
            let has_failed = |entry: &Entry| matches!(entry.status, Status::Failed(_));
            let mut times: Vec<u64> = self
                .entries
                .values()
                .filter(|entry| has_failed(entry))
                .map(|entry| entry.last_request)
                .collect();
            let cutoff = (*times.select_nth_unstable(self.failures / 2).1).min(self.frame_start);
            self.failures -=
                self.entries.extract_if(|_, entry| has_failed(entry) && entry.last_request <= cutoff).count();
        }
    }

    /// Stops the load of `path`, if there is one.
    pub fn cancel(&mut self, path: &str) {
        if self.status(path) == Some(&Status::Loading) {
            self.forget(path);
        }
    }

    /// Drops all that is known of `path`, so that the next request fetches it again: to retry a failure, or
    /// because the file has changed.
    pub fn forget(&mut self, path: &str) {
        match self.entries.remove(path).map(|entry| entry.status) {
            Some(Status::Loading) => {
                self.waiting.retain(|waiting| &**waiting != path);
                self.loads.retain(|(loading, _)| &**loading != path);
            }
            Some(Status::Shown(placement)) => {
                self.shown.remove(placement.handle);
                self.pages.clear(&placement);
                self.cells.freed.push((placement.page, [placement.rect.x, placement.rect.y]));
            }
            Some(Status::Failed(_)) => self.failures -= 1,
            None => {}
        }
    }

    /// What has become of `path`, without requesting it.
    pub fn status(&self, path: &str) -> Option<&Status> {
        self.entries.get(path).map(|entry| &entry.status)
    }

    /// Where an image is, unless it has been evicted.
    pub fn get(&self, handle: Handle) -> Option<Placement> {
        self.shown.get(handle).copied()
    }

    /// How many images it can show at once.
    pub fn cell_count(&self) -> usize {
        self.cells.count
    }

    /// As [`Atlas::page`](super::Atlas::page).
    pub fn page(&self, page: usize) -> Option<Texture<'_>> {
        self.pages.texture(page)
    }

    /// As [`Atlas::flush`](super::Atlas::flush).
    pub fn flush(&mut self, upload: impl FnMut(Upload)) {
        self.pages.flush(upload);
    }

    /// As [`Atlas::invalidate`](super::Atlas::invalidate).
    pub fn invalidate(&mut self) {
        self.pages.invalidate();
    }
}
