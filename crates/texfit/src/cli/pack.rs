//! `texfit pack`.

use std::path::{Path, PathBuf};

use serde_json::json;
use texfit::{
    Size,
    commands::pack::{self, Packed, Request},
    export::sheet::Data,
    project::{borders, pivot},
    sheet::{CutOptions, Spacing},
    source,
};

use crate::console::{Console, Failure, counted};

#[derive(clap::Args)]
pub struct Arguments {
    /// Sprites, or folders of them. The rules in a folder's texfit.toml apply
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The folder to write sheet-N.png and its data to
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// Pixels between sprites [default: 2, or twice --extrude]
    #[arg(long, value_name = "N")]
    padding: Option<u8>,
    /// Pixels between a sprite and the page's edge [default: 1, or --extrude]
    #[arg(long, value_name = "N")]
    border: Option<u8>,
    /// Repeat each sprite's edge this far into the padding
    #[arg(long, value_name = "N", default_value = "0")]
    extrude: u8,
    /// The longest side of a page
    #[arg(long, value_name = "N", default_value_t = Spacing::default().max_size)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Size::MAX_SIDE)))]
    max_size: u32,
    /// Make each side of a page a power of two
    #[arg(long)]
    power_of_two: bool,
    /// Keep transparent edges
    #[arg(long)]
    no_trim: bool,
    /// Never turn a sprite
    #[arg(long)]
    no_rotate: bool,
    /// Multiply colours by alpha
    #[arg(long)]
    premultiply: bool,
    /// The kinds of sheet data to write [default: hash, unless there is a --template]
    #[arg(long, alias = "format", value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    data: Vec<Kind>,
    /// A Jinja template to fill in for each page; frames.lua.jinja writes sheet-N.lua
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Make animations of numbered files, and of the cells of a grid
    #[arg(long)]
    animations: bool,
    /// Cut each input into cells of this size
    #[arg(long, value_name = "WxH")]
    grid: Option<Size>,
    /// Each sprite's pivot from its top left, where 1 is its whole side
    #[arg(long, value_name = "X,Y", value_parser = pivot, allow_hyphen_values = true)]
    pivot: Option<[f64; 2]>,
    /// Each sprite's nine-slice borders in pixels, or one number for all four
    #[arg(long, value_name = "L,T,R,B", value_parser = borders)]
    nine_slice: Option<[u32; 4]>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// TexturePacker's JSON with frames by name, for PixiJS and Phaser
    #[value(alias = "json")]
    Hash,
    /// TexturePacker's JSON with frames in a list
    Array,
    /// libGDX's .atlas
    #[value(alias = "atlas")]
    Libgdx,
    /// Spine's .atlas
    Spine,
    /// Sparrow's and Starling's XML
    #[value(alias = "xml")]
    Sparrow,
}

pub fn run(arguments: Arguments, force: bool, console: &Console) -> Result<(), Failure> {
    let Packed { pages, data, used_area, warnings } =
        pack::run(&arguments.into_request(force)?).map_err(Failure::new)?;
    warnings.iter().for_each(|warning| console.warn(warning));
    let sprites: usize = pages.iter().map(|(.., sprites)| sprites).sum();
    let fullness = used_area as f64 / pages.iter().map(|(_, size, _)| size.area()).sum::<usize>() as f64;
    let mut text: String = pages
        .iter()
        .map(|(path, size, sprites)| format!("{}: {size}, {}\n", path.display(), counted(*sprites, "sprite")))
        .collect();
    text += &format!(
        "{} on {}, {:.1}% full\n",
        counted(sprites, "sprite"),
        counted(pages.len(), "page"),
        100.0 * fullness
    );
    let pages: Vec<_> = pages
        .iter()
        .map(|(path, Size { width, height }, sprites)| {
            json!({ "file": path.to_string_lossy(), "width": width, "height": height, "sprites": sprites })
        })
        .collect();
    let data: Vec<_> = data.iter().map(|path| path.to_string_lossy()).collect();
    let result = json!({ "pages": pages, "data": data, "sprites": sprites, "fullness": fullness, "warnings": warnings });
    console.result(&text, &result)
}

fn template(path: &Path) -> Result<Data, Failure> {
    let source = source::text(&std::fs::read(path).map_err(Failure::about(path))?);
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.split('.').skip(1).filter(|part| !["jinja", "jinja2", "j2"].contains(part)).last();
    Ok(Data::Template { extension: extension.unwrap_or("txt").to_owned(), source })
}

impl Arguments {
    fn into_request(self, force: bool) -> Result<Request, Failure> {
        let (usual, extrude) = (Spacing::default(), u32::from(self.extrude));
        let padding = self.padding.map_or(usual.padding.max(2 * extrude), u32::from);
        if padding < 2 * extrude {
            return Err(Failure::usage(format_args!(
                "--extrude lies inside the padding, so it needs a --padding of {}",
                2 * extrude
            )));
        }
        let border = self.border.map_or(usual.border.max(extrude), u32::from);
        let kinds = self.data.iter().map(|kind| match kind {
            Kind::Hash => Data::Hash,
            Kind::Array => Data::Array,
            Kind::Libgdx => Data::Libgdx,
            Kind::Spine => Data::Spine,
            Kind::Sparrow => Data::Sparrow,
        });
        let data: Vec<Data> = kinds.chain(self.template.as_deref().map(template).transpose()?).collect();
        let Self { inputs, out, max_size, power_of_two, premultiply, grid, pivot, .. } = self;
        Ok(Request {
            inputs,
            out,
            cutting: CutOptions {
                trim: !self.no_trim,
                grid,
                pivot,
                borders: self.nine_slice,
                animation: self.animations,
                ..CutOptions::default()
            },
            rotate: !self.no_rotate,
            spacing: Spacing { padding, border, extrude, max_size, power_of_two },
            premultiply,
            data: if data.is_empty() { vec![Data::Hash] } else { data },
            template_path: self.template,
            force,
        })
    }
}
