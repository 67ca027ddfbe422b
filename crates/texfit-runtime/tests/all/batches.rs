//! Loading lists of files.

use std::{fs, future};

use texfit_runtime::{
    Format, Rect, Size, Texture,
    atlas::{Atlas, AtlasOptions, Batch, Failure, Files, Loader, Outcome, Work},
    container::Reader,
};

use crate::support::*;

fn atlas() -> Atlas {
    Atlas::new(AtlasOptions::new(Format::Bc7, Size::new(128, 128))).unwrap()
}

fn places(outcomes: Vec<Outcome>) -> Vec<Result<Rect, Failure>> {
    outcomes.into_iter().map(|outcome| outcome.map(|placement| placement.rect)).collect()
}

fn reasons(outcomes: &[Outcome]) -> Vec<&str> {
    outcomes.iter().map(|outcome| outcome.as_ref().map_or_else(Failure::reason, |_| "placed")).collect()
}

#[test]
fn blocking_awaiting_and_stepping_give_the_same_outcomes_and_one_upload() {
    let folder = tempfile::tempdir().unwrap();
    let other = |format, side| file(&sprite(format, Size::new(side, side), 1));
    for (name, bytes) in [
        ("a", file(&icon(1))),
        ("b", file(&icon(2))),
        ("text", b"text".into()),
        ("bc1", other(Format::Bc1, 8)),
        ("huge", other(Format::Bc7, 128)),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let paths = ["a", "missing", "text", "bc1", "huge", "a", "b"];
    let batch = || Batch::new(Loader::new(Files(folder.path().to_owned())), paths);

    let (mut blocking, mut stepped, mut steps) = (atlas(), atlas(), batch());
    let outcomes = batch().wait(&mut blocking);
    assert_eq!(
        reasons(&outcomes),
        ["placed", "unreadable", "not-a-texture", "another-format", "no-space", "placed", "placed"]
    );
    assert_eq!((&outcomes[0], blocking.layout().placements().count()), (&outcomes[5], 2));
    assert_eq!(places(futures_executor::block_on(batch().run(&mut atlas()))), places(outcomes.clone()));
    let stepping: Vec<_> = (0..3)
        .map(|_| (steps.step(&mut stepped, Work::files(2)).map(places), steps.outcomes().flatten().count()))
        .collect();
    assert_eq!(stepping, [(None, 3), (None, 5), (Some(places(outcomes.clone())), 7)]);
    #[cfg(feature = "threads")]
    {
        let files = texfit_runtime::atlas::BackgroundFiles(folder.path().to_owned());
        assert_eq!(places(Batch::new(Loader::new(files), paths).wait(&mut atlas())), places(outcomes));
    }

    let mut uploads = 0;
    blocking.flush(|_| uploads += 1);
    assert_eq!(uploads, 1);
}

#[test]
fn files_are_fetched_together_and_placed_in_order_however_they_arrive() {
    let (server, mut atlas) = (Server::default(), atlas());
    let mut batch = Batch::new(server.loader(), ["0", "1", "0", "2"]);
    assert_eq!(batch.step(&mut atlas, Work::UNLIMITED), None);
    assert_eq!(server.log(), ["0", "1", "2"]);
    server.answer("2", Ok(file(&icon(2))));
    server.answer("1", Err(Failure::Fetch("404".to_owned())));
    assert_eq!(batch.step(&mut atlas, Work::UNLIMITED), None);
    server.answer("0", Ok(file(&icon(0))));

    let outcomes = batch.step(&mut atlas, Work::UNLIMITED).unwrap();
    assert_eq!(reasons(&outcomes), ["placed", "fetch-failed", "placed", "placed"]);
    assert_eq!(outcomes[0].as_ref().map(|placement| (placement.rect.x, placement.rect.y)), Ok((0, 0)));
}

#[test]
fn a_step_stops_at_its_bytes_and_a_long_batch_wakes_its_executor() {
    let mut batch = Batch::new(numbered_icons(), (0..9).map(|number| number.to_string()));
    batch.step(&mut atlas(), Work::files(0));
    batch.step(&mut atlas(), Work::bytes(file(&icon(0)).len() * 2 + 1));
    assert_eq!(batch.progress(), (3, 9));
    let long = Batch::new(numbered_icons(), (0..500).map(|number| number.to_string()));
    assert_eq!(futures_executor::block_on(long.run(&mut atlas())).len(), 500);
}

#[test]
fn a_path_cannot_lead_out_of_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("icons")).unwrap();
    fs::write(folder.path().join("other"), file(&icon(1))).unwrap();
    let paths = ["../other".to_owned(), folder.path().join("other").display().to_string()];
    let outcomes = Batch::new(Loader::new(Files(folder.path().join("icons"))), paths).wait(&mut atlas());
    assert_eq!(reasons(&outcomes), ["unreadable"; 2]);
}

#[test]
fn dropping_a_batch_cancels_its_fetches() {
    let server = Server::default();
    Batch::new(server.loader(), ["a"]).step(&mut atlas(), Work::UNLIMITED);
    assert!(!server.answer("a", Ok(Vec::new())));
}

#[test]
fn a_hook_reads_a_game_s_own_container() {
    let reader = Reader::default().with_hook(|file| {
        let blocks = file.strip_prefix(b"OURS")?;
        Some(Ok(Texture::new(Format::Bc7, Size::new(4, 4), vec![blocks.into()])))
    });
    let loader =
        Loader { reader, ..Loader::new(|_: &str| future::ready(Ok(b"OURS0123456789abcdef".to_vec()))) };
    let mut atlas = atlas();
    assert_eq!(reasons(&Batch::new(loader, ["a"]).wait(&mut atlas)), ["placed"]);
    assert_eq!(&atlas.page(0).unwrap().levels[0][..16], b"0123456789abcdef");
}
