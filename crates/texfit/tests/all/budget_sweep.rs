//! A larger budget never gives a worse build, on any platform or engine.

use texfit::{
    ByteSize, CacheOptions, Engine, Image, Role, Size,
    build::{self, BuildError, Built, Request},
};

use crate::{sheets::sprite, support::*};

const BUDGET_COUNT: u32 = 25;
const MAX_LOSS_DB: f64 = 0.2;
/// Stands for the PSNR of a lossless build.
const LOSSLESS_DB: f64 = 1000.0;

const ENGINES: [Option<Engine>; 8] = [
    None,
    Some(Engine::Pixi),
    Some(Engine::Phaser),
    Some(Engine::Three),
    Some(Engine::Love),
    Some(Engine::Bevy),
    Some(Engine::Godot),
    Some(Engine::Unity),
];

fn create_sprites(count: u64, max_dimension: u32) -> Project {
    let project = Project::new();
    for seed in 0..count {
        project.add(&format!("s{seed}.png"), &sprite(seed, max_dimension));
    }
    project
}

fn create_mixed_images() -> Project {
    let project = create_sprites(4, 28);
    project.add("rock.png", &noisy(24, 24, 1)).add("sky.png", &gradient(40, 24)).add("disc.png", &disc(24));
    project
}

fn create_request(project: &Project, target: &str, engine: Option<Engine>, role: Role) -> Request {
    Request {
        targets: vec![target.into()],
        engine,
        role: Some(role),
        report: false,
        cache: Some(CacheOptions { folder: project.path(".cache"), limit: CacheOptions::LIMIT }),
        ..Request::new(project.path("art"), project.path("out"))
    }
}

/// One result for each variant. Any lockfile is ignored.
fn build_for_budget(request: &Request, budget: u64) -> Result<Vec<Built>, BuildError> {
    let request = Request { budget: Some(ByteSize(budget)), refit: true, ..request.clone() };
    let built = build::run(&request, &|_| {})?.remove(0);
    Ok(if built.variants.is_empty() { vec![built] } else { built.variants })
}

fn get_psnr(built: &Built) -> f64 {
    built.distortion.psnr().unwrap_or(LOSSLESS_DB)
}

/// Budgets at equal ratios from the minimum to the size of the best build.
fn list_budgets(request: &Request) -> Vec<u64> {
    let Err(BuildError::Budget(error)) = build_for_budget(request, 1) else {
        panic!("a budget of 1 byte is feasible")
    };
    let min_budget = error.smallest_budget as f64;
    let unlimited = build_for_budget(request, 1 << 30).unwrap();
    let max_budget = unlimited.iter().map(|built| built.manifest.bytes).max().unwrap() as f64;
    let get_budget = |index| {
        let exponent = f64::from(index) / f64::from(BUDGET_COUNT - 1);
        (min_budget * (max_budget / min_budget).powf(exponent)).round() as u64
    };
    let mut budgets: Vec<u64> = (0..BUDGET_COUNT).map(get_budget).collect();
    // Just below the largest, few images are lossy, and each step matters most.
    budgets.extend([0.85, 0.92, 0.99].map(|fraction| (max_budget * fraction).max(min_budget) as u64));
    budgets.sort_unstable();
    budgets
}

#[track_caller]
fn assert_monotonic(request: &Request, budgets: &[u64], max_loss_db: f64) {
    let mut max_psnrs = [0.0; 4];
    for &budget in budgets {
        for (built, max_psnr) in build_for_budget(request, budget).unwrap().iter().zip(&mut max_psnrs) {
            let psnr = get_psnr(built);
            let context = format!(
                "{} for {:?} as {:?} in {budget} bytes",
                built.manifest.target, request.engine, request.role
            );
            // The PNG variant of a web target is a fallback, which may exceed the budget.
            assert!(built.manifest.bytes <= budget || built.manifest.target == "web/png", "{context}");
            assert!(psnr >= *max_psnr - max_loss_db, "{context}: {psnr} dB after {max_psnr} dB");
            *max_psnr = psnr.max(*max_psnr);
        }
    }
}

#[track_caller]
pub fn assert_monotonic_from_minimum(request: &Request) {
    assert_monotonic(request, &list_budgets(request), MAX_LOSS_DB);
}

fn assert_monotonic_for_every_engine(target: &str) {
    let project = create_mixed_images();
    for engine in ENGINES {
        for role in [Role::Texture, Role::Sprite] {
            assert_monotonic_from_minimum(&create_request(&project, target, engine, role));
        }
    }
}

#[test]
fn desktop_psnr_is_monotonic_in_budget() {
    assert_monotonic_for_every_engine("desktop");
}

#[test]
fn mobile_psnr_is_monotonic_in_budget() {
    assert_monotonic_for_every_engine("mobile");
}

#[test]
fn etc2_psnr_is_monotonic_in_budget() {
    assert_monotonic_for_every_engine("etc2");
}

#[test]
fn web_psnr_is_monotonic_in_budget() {
    let project = create_mixed_images();
    for (engine, role) in
        [(None, Role::Texture), (Some(Engine::Pixi), Role::Sprite), (Some(Engine::Phaser), Role::Sprite)]
    {
        assert_monotonic_from_minimum(&create_request(&project, "web", engine, role));
    }
}

#[test]
fn named_sheet_and_power_of_two_pages_are_monotonic_in_budget() {
    let project = create_sprites(16, 28);
    for config in ["[[rule]]\nfiles = '*'\nsheet = 'hud'", "[target.desktop]\npower-of-two = true"] {
        project.toml(config);
        for engine in [None, Some(Engine::Pixi)] {
            assert_monotonic_from_minimum(&create_request(&project, "desktop", engine, Role::Sprite));
        }
    }
}

#[test]
fn mcu_psnr_is_monotonic_in_budget() {
    let project = create_mixed_images();
    let request = create_request(&project, "mcu", None, Role::Texture);
    assert_monotonic(&request, &list_budgets(&request), 0.0);
}

#[test]
fn budget_just_below_lossless_size_is_spent_on_sprites() {
    let project = create_sprites(50, 40);
    for engine in [None, Some(Engine::Pixi)] {
        let request = create_request(&project, "desktop", engine, Role::Sprite);
        let lossless_bytes = build_for_budget(&request, 1 << 30).unwrap()[0].manifest.bytes;
        let budgets = [76, 80, 84, 88, 92, 96, 99, 100].map(|percent| lossless_bytes * percent / 100);
        assert_monotonic(&request, &budgets, 0.0);
        for budget in budgets {
            let bytes = build_for_budget(&request, budget).unwrap()[0].manifest.bytes;
            assert!(bytes >= budget * 95 / 100, "{engine:?}: {bytes} of {budget}");
        }
    }
}

#[test]
fn small_images_beside_large_one_do_not_make_larger_budget_worse() {
    let project = Project::new();
    let mut random = fastrand::Rng::with_seed(4);
    let palette =
        Image::from_fn(Size::new(16, 16), |_, _| [random.u8(..), random.u8(..), random.u8(..), 255]);
    let lookup_table = Image::from_fn(Size::new(256, 16), |x, y| {
        [(x % 16 * 17) as u8, (y * 17) as u8, (x / 16 * 17) as u8, 255]
    });
    project
        .add("ground.png", &noisy(128, 128, 1))
        .add("table.png", &lookup_table)
        .add("colours.png", &palette);
    let request = create_request(&project, "mobile", None, Role::Texture);
    let budgets: Vec<u64> = (8..=24).map(|kibibytes| kibibytes * 1024).collect();
    assert_monotonic(&request, &budgets, MAX_LOSS_DB);
}

#[test]
fn no_single_format_at_full_size_beats_build_of_its_size() {
    for (target, formats) in [
        ("desktop", &["bc3", "bc7", "rgba8"][..]),
        ("etc2", &["etc2-rgba8"]),
        ("mobile", &["astc-4x4", "astc-6x6", "astc-8x5", "astc-12x12"]),
    ] {
        for role in [Role::Texture, Role::Sprite] {
            let project = create_sprites(12, 40);
            let request = create_request(&project, target, None, role);
            for format in formats {
                project.toml(&format!("[[rule]]\nfiles = '*'\nformat = '{format}'\nscale = 1"));
                let single =
                    build::run(&Request { refit: true, ..request.clone() }, &|_| {}).unwrap().remove(0);
                project.toml("");
                let fitted = build_for_budget(&request, single.manifest.bytes).unwrap().remove(0);
                assert!(
                    get_psnr(&fitted) >= get_psnr(&single),
                    "{role} as {format}: {} dB against {} dB",
                    get_psnr(&fitted),
                    get_psnr(&single)
                );
            }
        }
    }
}
