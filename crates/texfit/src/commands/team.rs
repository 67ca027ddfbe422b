//! `texfit team`: layered files in, and PNGs with a manifest out.

use std::{
    collections::BTreeMap,
    fs,
    io::Cursor,
    path::{Path, PathBuf},
};

use texfit_codec::{Effort, Image};
use texfit_runtime::{
    Format, Size,
    container::{self, Container, WriteOptions},
    manifest::{AssetEntry, Manifest, RoleEntry, TextureEntry},
};

use crate::{
    coder::Coder,
    key::file_name_part,
    output::{
        Evidence, InputSet, OutputError, OutputPolicy, OutputSet, PngChannels, PngOptions, encode_png,
        resolve_path,
    },
    parallel,
    raster::Content,
    source::{self, Builds, Inputs, Problem, ScanError},
    team::{Badges, Group, Input, Painter, Skin, SkinOptions, Team, groups, looked_up, preview},
};

const TARGET_NAME: &str = "team";
const ENTRIES: usize = 256;

/// A kind of file for the plain composite.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[allow(missing_docs)]
pub enum Flat {
    Png,
    Tga,
}

/// What to make.
#[derive(Debug, Clone)]
pub struct Request {
    /// Layered files, folders of them, and folders of layers.
    pub inputs: Vec<PathBuf>,
    /// The folder to write to.
    pub out: PathBuf,
    /// At least one, in the order of the palettes' rows, each with its badge.
    pub teams: Vec<(Team, Option<PathBuf>)>,
    /// What is asked of every input.
    pub options: SkinOptions,
    /// The kind of file for each plain composite, if they are wanted.
    pub flatten: Option<Flat>,
    /// Replaces files that texfit did not write, except inputs.
    pub force: bool,
}

/// What was written.
#[derive(Debug)]
pub struct Made {
    /// As it is in the output folder.
    pub manifest: Manifest,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Why nothing was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FilesError {
    /// A folder cannot be listed.
    #[error(transparent)]
    Scan(#[from] ScanError),
    /// Nothing was named that has layers.
    #[error(
        "there are no layered files here; give Photoshop or Aseprite files, or a folder of pictures named TEX, COL1 and so on"
    )]
    NoInput,
    /// Files cannot be used.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\nerror: "))]
    Inputs(Vec<Problem>),
    /// Two inputs have one key.
    #[error("{0} would be written twice; rename one of the files, groups or teams that it is named for")]
    Clash(String),
    /// An output may not be written, or cannot be.
    #[error(transparent)]
    Output(#[from] OutputError),
}

/// Files, and the part of a manifest that describes them.
#[derive(Default)]
struct Outputs {
    files: Vec<(String, Vec<u8>)>,
    textures: Vec<TextureEntry>,
    assets: BTreeMap<String, AssetEntry>,
}

/// Writes every output, or none.
pub fn run(request: &Request) -> Result<Made, FilesError> {
    let mut warnings = Vec::new();
    let earlier_manifest = read_manifest(&resolve_path(&request.out).join(Manifest::FILE_NAME));
    let earlier_names = earlier_manifest.map_or(Vec::new(), |manifest| manifest.files);
    let earlier = InputSet::new(earlier_names.iter().map(|name| resolve_path(&request.out.join(name))));
    let inputs = list(&request.inputs, &earlier, &mut warnings)?;
    let (teams, badge_paths): (Vec<Team>, Vec<_>) = request.teams.iter().cloned().unzip();
    let read_badge =
        |path: &PathBuf| source::read(path).map_err(|error| Problem::new(&path_key(path), error));
    let badges = parallel::try_map(&badge_paths, |path| path.as_ref().map(read_badge).transpose())
        .map_err(FilesError::Inputs)?;
    let survey = |input| {
        Skin::survey(input, &request.options, &badges, |_, _| ())
            .map_err(|error| Problem::new(&input.key, error))
    };
    let skins: Vec<Skin> = parallel::try_map(&inputs, survey)
        .map_err(FilesError::Inputs)?
        .into_iter()
        .flatten()
        .map(|(skin, ())| skin)
        .collect();
    warnings.extend(
        skins.iter().flat_map(|skin| {
            skin.warnings.iter().map(|warning| Problem::new(&skin.key, warning).to_string())
        }),
    );

    let mut all = Outputs::default();
    let has_decals = skins.iter().any(|skin| !skin.options.bake_badges);
    let decals = teams
        .iter()
        .zip(&badges)
        .filter_map(|(team, badge)| Some((team, badge.as_ref().filter(|_| has_decals)?)));
    let decals: BTreeMap<String, String> =
        decals.map(|(team, badge)| (team.name.clone(), all.add_decal(team, badge))).collect();
    let maker = Maker { teams: &teams, badges: &badges, decals, flatten: request.flatten };
    for outputs in parallel::try_map(groups(skins, |skin| skin.size), |group| maker.make(&group))
        .map_err(FilesError::Inputs)?
    {
        all.append(outputs);
    }
    let input_paths = inputs.iter().flat_map(Input::paths).chain(badge_paths.iter().flatten());
    let manifest =
        all.save(&request.out, &earlier, &OutputPolicy::new("team", input_paths, request.force))?;
    Ok(Made { manifest, warnings })
}

fn path_key(path: &Path) -> crate::AssetKey {
    path.to_string_lossy()[..].into()
}

/// Returns the manifest at `path`, if this command wrote it.
fn read_manifest(path: &Path) -> Option<Manifest> {
    Manifest::from_json(&fs::read(path).ok()?).ok().filter(|manifest| manifest.target == TARGET_NAME)
}

/// In a folder, `earlier` outputs are not inputs.
fn list(paths: &[PathBuf], earlier: &InputSet, warnings: &mut Vec<String>) -> Result<Vec<Input>, FilesError> {
    let mut inputs = Vec::<Input>::new();
    for path in paths {
        let mut listed = Inputs::list(std::slice::from_ref(path), Builds::Skip)?;
        if !listed.failures.is_empty() {
            return Err(FilesError::Inputs(
                listed.failures.iter().map(|(path, cause)| Problem::new(&path_key(path), cause)).collect(),
            ));
        }
        warnings.extend(listed.warnings);
        if !path.is_dir() {
            inputs.extend(listed.files.into_iter().map(Input::of_file));
            continue;
        }
        listed.files.retain(|file| !earlier.contains(&file.path));
        let (layered, flat): (Vec<_>, Vec<_>) = Input::gather(&listed.files, &source::folder_name(path))
            .into_iter()
            .partition(|input| input.is_folder || Input::is_working_file(&input.files[0]));
        if let Some(first) = flat.first() {
            warnings.push(format!(
                "passed over pictures with no layers, {} in all, such as {}",
                flat.len(),
                first.key
            ));
        }
        inputs.extend(layered);
    }
    let mut seen = foldhash::HashSet::default();
    inputs.retain(|input| seen.insert(std::path::absolute(&input.files[0].path).ok()));
    inputs.sort_by(|one, other| one.key.cmp(&other.key));
    if let Some([input, _]) = inputs.windows(2).find(|pair| pair[0].key == pair[1].key) {
        return Err(FilesError::Clash(input.key.to_string()));
    }
    if inputs.is_empty() { Err(FilesError::NoInput) } else { Ok(inputs) }
}

struct Maker<'a> {
    teams: &'a [Team],
    badges: &'a Badges,
    /// The key of each team's decal.
    decals: BTreeMap<String, String>,
    flatten: Option<Flat>,
}

impl Maker<'_> {
    /// With no races, a group is one map.
    fn make(&self, group: &Group) -> Result<Outputs, Problem> {
        let (map, training) = (&group.maps[0], group.training());
        let (stem, size) = (map.host().output_stem(), map.host().size);
        let codebook = training.codebook(ENTRIES, false);
        let painter = Painter::new(
            group.luminous,
            &codebook,
            self.teams,
            self.badges,
            training.palettes(&codebook, self.teams),
        );
        let layout = map.layout(size).expect("its guests were chosen at this size");
        let (drawn, function) = rayon::join(|| painter.draw(map, &layout), || training.function(&codebook));
        let (drawn, mut outputs) = (drawn?, Outputs::default());

        let maps: Vec<&[u8]> = drawn.copies.iter().map(|levels| &levels[0][..]).collect();
        let greys: Vec<_> = (0..=u8::MAX).map(|index| [index, index, index, 255]).collect();
        let textures = maps.iter().zip(self.teams).map(|(indices, team)| {
            let team = if map.host().options.bake_badges {
                format!("_{}", file_name_part(&team.name))
            } else {
                String::new()
            };
            outputs.add_texture(
                format!("{stem}{team}_index.png"),
                &looked_up(indices, size, &greys),
                Format::R8,
            )
        });
        let textures: Vec<usize> = textures.collect();
        let entry = |x, y| painter.palettes[y as usize].get(x as usize).copied().unwrap_or_default();
        let palettes = Image::from_fn(Size::new(ENTRIES as u32, self.teams.len() as u32), entry);
        let palettes = outputs.add_texture(format!("{stem}_palettes.png"), &palettes, Format::Rgba8);
        let (function_name, mut file) = (format!("{stem}_function.ktx2"), Vec::new());
        container::write(&function.to_texture(), WriteOptions::new(Container::Ktx2), &mut file)
            .expect("KTX2 holds every format");

        let mut shared = group.entry(self.teams, palettes, codebook.entries(), &function_name);
        shared.badges = self.decals.clone();
        outputs.files.push((function_name, file));
        for ((skin, entry), rect) in
            map.entries(&layout, &drawn.distortions, &textures, &shared).into_iter().zip(layout.rects())
        {
            let teams = preview(skin, &maps, size.width, rect, &painter.palettes, self.badges);
            outputs.files.push((
                format!("{}_teams.png", skin.output_stem()),
                encode_png(&teams, PngOptions::default()),
            ));
            outputs.files.extend(self.flatten.map(|kind| flattened(skin, kind)).transpose()?);
            outputs.assets.insert(skin.key.as_str().to_owned(), entry);
        }
        Ok(outputs)
    }
}

fn flattened(skin: &Skin, kind: Flat) -> Result<(String, Vec<u8>), Problem> {
    let image = skin
        .with_picture(|picture| picture.composite(None))
        .map_err(|error| Problem::new(&skin.key, error))?;
    if kind == Flat::Png {
        return Ok((format!("{}.png", skin.output_stem()), encode_png(&image, PngOptions::default())));
    }
    let (Size { width, height }, mut file) = (image.size(), Cursor::new(Vec::new()));
    image::write_buffer_with_format(
        &mut file,
        image.pixels().as_flattened(),
        width,
        height,
        image::ColorType::Rgba8,
        image::ImageFormat::Tga,
    )
    .expect("TGA holds every size within the limit");
    Ok((format!("{}.tga", skin.output_stem()), file.into_inner()))
}

impl Outputs {
    /// `format` is `r8` for an index map, and `rgba8` for colours.
    fn add_texture(&mut self, name: String, image: &Image, format: Format) -> usize {
        let (content, channels) = if format == Format::R8 {
            (Content::Data, PngChannels::Grey)
        } else {
            (Content::Colour, PngChannels::Rgba)
        };
        let texture = Coder::new(content, format, Effort::Draft).texture(image.size(), vec![Vec::new()]);
        self.textures.push(TextureEntry::new(name.clone(), &texture));
        self.files.push((name, encode_png(image, PngOptions { channels, ..PngOptions::default() })));
        self.textures.len() - 1
    }

    /// Returns its key.
    fn add_decal(&mut self, team: &Team, badge: &Image) -> String {
        let name = format!("badge_{}.png", file_name_part(&team.name));
        let texture = self.add_texture(name.clone(), badge, Format::Rgba8);
        self.assets.insert(name.clone(), AssetEntry::whole(RoleEntry::Texture, texture, badge.size()));
        name
    }

    fn append(&mut self, other: Self) {
        self.assets
            .extend(other.assets.into_iter().map(|(key, asset)| (key, asset.after(self.textures.len()))));
        self.textures.extend(other.textures);
        self.files.extend(other.files);
    }

    /// `earlier` has the files that the last manifest in `directory` lists.
    fn save(
        self,
        directory: &Path,
        earlier: &InputSet,
        policy: &OutputPolicy,
    ) -> Result<Manifest, OutputError> {
        let files = self.files.iter().map(|(name, _)| name.clone()).collect();
        let manifest = Manifest { files, ..Manifest::new(TARGET_NAME, self.textures, self.assets) };
        let is_listed = |path: &Path| earlier.contains(path);
        let mut outputs = OutputSet::new(policy);
        for (name, bytes) in self.files {
            outputs.add_file(&directory.join(name), bytes, Evidence::Record(&is_listed));
        }
        let evidence = Evidence::Mark(&|path| read_manifest(path).is_some());
        outputs.add_file(&directory.join(Manifest::FILE_NAME), manifest.to_json(), evidence);
        outputs.commit()?;
        Ok(manifest)
    }
}
