//! Scratch projects, pictures to put in them, and ways to read a build back.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;
use texfit::{Image, Size};
use texfit_runtime::{
    ColourSpace,
    manifest::{AssetEntry, Manifest, TextureEntry},
};

/// A folder with `art` in it, in which texfit runs.
pub struct Project(TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self
    }

    /// Checks the exit status, and that the message has each of `words`.
    #[track_caller]
    pub fn fails(self, status: i32, words: &[&str]) -> Self {
        assert_eq!(self.status, status, "{}", self.stderr);
        words.iter().for_each(|word| assert!(self.stderr.contains(word), "no `{word}` in: {}", self.stderr));
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Project {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn image(&self, name: &str) -> Image {
        texfit::source::read(&self.path(name)).unwrap()
    }

    /// Saves `image` under `art` as a PNG.
    pub fn add(&self, key: &str, image: &Image) -> &Self {
        self.write(&format!("art/{key}"), encoded(image, image::ImageFormat::Png))
    }

    pub fn toml(&self, text: &str) -> &Self {
        self.write("art/texfit.toml", text)
    }

    /// One of each kind of picture.
    pub fn mixed() -> Self {
        let project = Self::new();
        project
            .add("rock.png", &noisy(96, 80, 1))
            .add("sky.png", &gradient(120, 72))
            .add("fx/disc.png", &disc(61));
        project
    }

    /// A copy of the demo, without the lock that a build of it may have left.
    pub fn demo() -> Self {
        let project = Self::new();
        for path in files_under(&demo()).iter().filter(|path| !path.ends_with("texfit.lock")) {
            let key = path.strip_prefix(demo()).unwrap().to_str().unwrap();
            project.write(&format!("art/{key}"), fs::read(path).unwrap());
        }
        project
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_texfit"));
        command
            .current_dir(self.0.path())
            .env("TEXFIT_CACHE", self.path(".cache"))
            .args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub fn try_build(&self, arguments: &str) -> Ran {
        self.run(&format!("build art -o out --target mobile {arguments}"))
    }

    #[track_caller]
    pub fn build(&self, arguments: &str) -> Build {
        self.try_build(arguments).succeeds();
        Build::open(self.path("out/mobile"))
    }

    /// Asserts that `texfit build` with `arguments` writes the same files on one thread as on several.
    #[track_caller]
    pub fn assert_build_ignores_thread_count(&self, arguments: &str) {
        let [serial, parallel] = [1, 4].map(|thread_count| {
            // A cache, a lockfile or an earlier output would let the second build reuse the first.
            self.run(&format!("build art -o out --no-cache --refit -j {thread_count} {arguments}"))
                .succeeds();
            let files = self.snapshot("out");
            fs::remove_dir_all(self.path("out")).unwrap();
            files
        });
        assert!(serial.keys().any(|path| path.ends_with("manifest.json")));
        assert!(serial == parallel, "{arguments}");
    }

    /// Every file under `name`, with its bytes.
    pub fn snapshot(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path(name);
        let relative =
            |path: PathBuf| (path.strip_prefix(&root).unwrap().to_owned(), fs::read(&path).unwrap());
        files_under(&root).into_iter().map(relative).collect()
    }
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

pub struct Build {
    pub folder: PathBuf,
    pub manifest: Manifest,
}

impl Build {
    pub fn open(folder: PathBuf) -> Self {
        Self {
            manifest: Manifest::from_json(&fs::read(folder.join("manifest.json")).unwrap()).unwrap(),
            folder,
        }
    }

    pub fn asset(&self, key: &str) -> &AssetEntry {
        &self.manifest.assets[key]
    }

    pub fn texture(&self, key: &str) -> &TextureEntry {
        &self.manifest.textures[self.asset(key).texture]
    }

    pub fn format(&self, key: &str) -> texfit::Format {
        self.texture(key).format.gpu().unwrap()
    }

    pub fn psnr(&self, key: &str) -> f64 {
        self.asset(key).psnr.unwrap_or(f64::INFINITY)
    }

    pub fn file(&self, key: &str) -> ktx2::Reader<Vec<u8>> {
        ktx2::Reader::new(fs::read(self.folder.join(&self.texture(key).file)).unwrap()).unwrap()
    }

    /// Each level as it is stored.
    pub fn levels(&self, key: &str) -> Vec<Image> {
        let texture = self.texture(key);
        let colour_space = if texture.srgb { ColourSpace::Srgb } else { ColourSpace::Linear };
        let size = Size::new(texture.width, texture.height);
        let file = self.file(key);
        let levels = (0..).zip(file.levels());
        levels
            .map(|(number, level)| {
                texfit_codec::decode(level.data, self.format(key), size.mip(number), colour_space).unwrap()
            })
            .collect()
    }
}

pub fn demo() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/demo")
}

pub fn corpus(folder: &str) -> PathBuf {
    Path::new(&std::env::var_os("TEXFIT_CORPUS").expect("TEXFIT_CORPUS names the corpus")).join(folder)
}

pub fn encoded(image: &Image, format: image::ImageFormat) -> Vec<u8> {
    let Size { width, height } = image.size();
    let picture = image::RgbaImage::from_raw(width, height, image.pixels().as_flattened().to_vec()).unwrap();
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::DynamicImage::from(picture).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The largest difference in any channel.
pub fn largest_difference(one: &Image, other: &Image) -> u8 {
    assert_eq!(one.size(), other.size());
    let values = one.pixels().as_flattened().iter().zip(other.pixels().as_flattened());
    values.map(|(one, other)| one.abs_diff(*other)).max().unwrap()
}

pub fn noisy(width: u32, height: u32, seed: u64) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    Image::from_fn(Size::new(width, height), |x, y| {
        let grain = random.u8(..40);
        [(x % 100) as u8 + grain, 60 + (y % 100) as u8 + grain, 30 + random.u8(..20), 255]
    })
}

pub fn gradient(width: u32, height: u32) -> Image {
    Image::from_fn(Size::new(width, height), |x, y| {
        [(x * 200 / width) as u8, (y * 200 / height) as u8, 180, 255]
    })
}

/// A soft-edged red disc, with green under its transparent pixels.
pub fn disc(side: u32) -> Image {
    Image::from_fn(Size::new(side, side), |x, y| {
        let radius = side as f32 / 2.0;
        let alpha = ((radius * 0.7 - (x as f32 - radius).hypot(y as f32 - radius)) * 128.0) as u8;
        if alpha == 0 { [0, 255, 0, 0] } else { [230, 20, 20, alpha] }
    })
}

/// A normal map of ripples that tile.
pub fn ripples(side: u32) -> Image {
    Image::from_fn(Size::new(side, side), |x, y| {
        let slope = |position: u32| (position as f32 / side as f32 * 6.0 * std::f32::consts::TAU).sin() * 0.6;
        let length = (slope(x).powi(2) + slope(y).powi(2) + 1.0).sqrt();
        let [x, y, z] = [slope(x), slope(y), 1.0].map(|component| (component / length * 127.5 + 128.0) as u8);
        [x, y, z, 255]
    })
}

pub fn grey(side: u32) -> Image {
    let mut image = noisy(side, side, 7);
    image.pixels_mut().iter_mut().for_each(|pixel| *pixel = [pixel[1], pixel[1], pixel[1], 255]);
    image
}

/// Five colours, one of them transparent, in no order.
pub fn pixel_art(side: u32) -> Image {
    let colours =
        [[0, 0, 0, 0], [200, 30, 40, 255], [20, 190, 90, 255], [250, 240, 10, 255], [10, 20, 220, 255]];
    let mut random = fastrand::Rng::with_seed(3);
    Image::from_fn(Size::new(side, side), |_, _| colours[random.usize(..colours.len())])
}
