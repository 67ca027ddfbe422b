//! Runtime atlases: placing beside binpack2d and guillotiere, copying beside `memcpy`, and recycling.

use std::{future, hint::black_box, time::Instant};

use anyhow::Result;
use binpack2d::maxrects::{Heuristic, MaxRectsBin};
use texfit_benches::fastest;
use texfit_runtime::{
    Format, Size, Texture,
    atlas::{Atlas, AtlasOptions, Layout, Loader, RecyclingAtlas, RecyclingOptions, Work},
    container::{self, Container, WriteOptions},
};

/// Something that places rectangles on a square page.
trait Packer {
    type Handle;
    fn new(side: u32) -> Self;
    fn insert(&mut self, size: Size) -> Option<Self::Handle>;
    fn remove(&mut self, _: Self::Handle) {}
}

impl Packer for Layout {
    type Handle = texfit_runtime::atlas::Handle;

    fn new(side: u32) -> Self {
        Self::new(AtlasOptions { margin: 0, ..AtlasOptions::new(Format::Rgba8, Size::new(side, side)) })
            .expect("the size is valid")
    }

    fn insert(&mut self, size: Size) -> Option<Self::Handle> {
        self.insert(size).map(|placement| placement.handle)
    }

    fn remove(&mut self, handle: Self::Handle) {
        self.remove(handle);
    }
}

impl Packer for MaxRectsBin {
    type Handle = ();

    fn new(side: u32) -> Self {
        Self::new(side as i32, side as i32)
    }

    fn insert(&mut self, size: Size) -> Option<()> {
        self.insert(
            &binpack2d::Dimension::new(size.width as i32, size.height as i32),
            Heuristic::BestShortSideFit,
        )
        .map(drop)
    }
}

impl Packer for guillotiere::AtlasAllocator {
    type Handle = guillotiere::AllocId;

    fn new(side: u32) -> Self {
        Self::new(guillotiere::size2(side as i32, side as i32))
    }

    fn insert(&mut self, size: Size) -> Option<Self::Handle> {
        self.allocate(guillotiere::size2(size.width as i32, size.height as i32))
            .map(|allocation| allocation.id)
    }

    fn remove(&mut self, handle: Self::Handle) {
        self.deallocate(handle);
    }
}

/// Sides are drawn evenly from 2 to `longest`, which stand for blocks.
#[derive(Clone, Copy)]
struct Case {
    page: u32,
    longest: u32,
}

impl Case {
    const SEEDS: u64 = 5;

    fn sizes(self, seed: u64) -> impl Iterator<Item = Size> {
        let mut random = fastrand::Rng::with_seed(seed);
        std::iter::repeat_with(move || Size::new(random.u32(2..=self.longest), random.u32(2..=self.longest)))
    }

    fn percent(self, area: usize) -> f64 {
        100.0 * area as f64 / f64::from(self.page * self.page)
    }

    fn fill<P: Packer>(self) -> String {
        let (seconds, (count, area)) = fastest(|| {
            let placed = (0..Self::SEEDS).flat_map(|seed| {
                let mut packer = P::new(self.page);
                self.sizes(seed).take_while(move |&size| packer.insert(size).is_some())
            });
            placed.fold((0, 0), |(count, area), size| (count + 1, area + size.area()))
        });
        let (each, fullness) = (seconds * 1e9 / count as f64, self.percent(area) / Self::SEEDS as f64);
        format!("{} placed, {each:.0} ns each, {fullness:.1}% full", count / Self::SEEDS)
    }

    /// Random rectangles are removed until each new one fits. Fullness is taken at each refusal in the second half.
    fn churn<P: Packer>(self) -> String {
        const STEPS: usize = 200_000;
        let (mut packer, mut random, mut live, mut area) =
            (P::new(self.page), fastrand::Rng::with_seed(9), Vec::new(), 0);
        let (mut at_refusals, start) = (Vec::new(), Instant::now());
        for (step, size) in self.sizes(1).take(STEPS).enumerate() {
            let mut placed = packer.insert(size);
            at_refusals.extend((placed.is_none() && step > STEPS / 2).then(|| self.percent(area)));
            while placed.is_none() {
                let (handle, freed) = live.swap_remove(random.usize(..live.len()));
                packer.remove(handle);
                area -= freed;
                placed = packer.insert(size);
            }
            live.extend(placed.map(|handle| (handle, size.area())));
            area += size.area();
        }
        let mean = at_refusals.iter().sum::<f64>() / at_refusals.len() as f64;
        format!(
            "{mean:.1}% after churn, at {:.0} ns a step",
            start.elapsed().as_secs_f64() * 1e9 / STEPS as f64
        )
    }
}

fn icon() -> Texture<'static> {
    Texture::new(Format::Bc7, Size::new(256, 256), vec![vec![0x40; 256 * 256].into()])
}

fn copying() -> Result<()> {
    let icon = icon();
    for side in [1024, 4096] {
        let options = AtlasOptions { margin: 0, ..AtlasOptions::new(Format::Bc7, Size::new(side, side)) };
        let (mut atlas, mut least) = (Atlas::new(options)?, f64::INFINITY);
        for _ in 0..200 {
            let start = Instant::now();
            let placed: Vec<_> = std::iter::from_fn(|| atlas.insert(black_box(&icon)).ok()).collect();
            least = least.min(start.elapsed().as_secs_f64());
            placed.iter().for_each(|placement| _ = atlas.remove(placement.handle));
            atlas.flush(|_| {});
        }
        let mut flat = vec![1_u8; options.size.area()];
        let (memcpy, ()) = fastest(|| {
            black_box(&mut flat)
                .chunks_mut(256 * 256)
                .for_each(|to| to.copy_from_slice(black_box(&icon.levels[0])))
        });
        let rate = |seconds: f64| flat.len() as f64 / seconds / 1e9;
        println!("inserting into {side}x{side}: {:.0} GB/s, memcpy {:.0} GB/s", rate(least), rate(memcpy));
    }
    Ok(())
}

fn recycling() -> Result<()> {
    let mut file = Vec::new();
    container::write(&icon(), WriteOptions::new(Container::Dds), &mut file)?;
    let options = RecyclingOptions::new(Format::Bc7, Size::new(2048, 2048), Size::new(256, 256));
    let mut atlas = RecyclingAtlas::new(options, Loader::new(|_: &str| future::ready(Ok(file.clone()))))?;
    atlas.flush(|_| {});
    let paths: Vec<String> = (0..10_000).map(|number| format!("assets/icons/item_{number:05}.dds")).collect();

    let (mut bytes, mut frames, start) = (0, 0, Instant::now());
    for visible in paths.windows(40).step_by(5) {
        visible.iter().for_each(|path| _ = atlas.request(path));
        atlas.update(Work::UNLIMITED);
        atlas.flush(|upload| bytes += upload.byte_count());
        frames += 1;
    }
    let (each, whole) = (start.elapsed().as_secs_f64() * 1e6 / paths.len() as f64, options.atlas.size.area());
    println!(
        "scrolling: {each:.1} µs an icon, {bytes} bytes uploaded; whole pages take {} a frame and {} an icon",
        whole * frames,
        whole * paths.len()
    );

    let visible = &paths[paths.len() - 40..];
    let (seconds, ()) = fastest(|| {
        (0..1000)
            .flat_map(|_| visible)
            .for_each(|path| _ = black_box(atlas.request(black_box(path)).expect("it is loaded")))
    });
    println!("a hit: {:.1} ns", seconds * 1e9 / 40_000.0);
    Ok(())
}

fn main() -> Result<()> {
    for case in [
        Case { page: 256, longest: 32 },
        Case { page: 256, longest: 14 },
        Case { page: 1024, longest: 62 },
        Case { page: 1024, longest: 18 },
    ] {
        println!("sides to {} on a page of {}", case.longest, case.page);
        println!("  texfit       {}, {}", case.fill::<Layout>(), case.churn::<Layout>());
        println!("  binpack2d    {}", case.fill::<MaxRectsBin>());
        println!(
            "  guillotiere  {}, {}",
            case.fill::<guillotiere::AtlasAllocator>(),
            case.churn::<guillotiere::AtlasAllocator>()
        );
    }
    copying()?;
    recycling()
}
