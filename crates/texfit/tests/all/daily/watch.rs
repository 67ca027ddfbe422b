use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, channel},
    thread,
    time::Duration,
};

use super::*;

struct Watcher {
    process: Child,
    messages: Receiver<String>,
}

impl Watcher {
    fn start(project: &Project) -> Self {
        let mut command = project.command("build art -o out --watch");
        let mut process = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, messages)) = (BufReader::new(process.stderr.take().unwrap()).lines(), channel());
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { process, messages }
    }

    /// What the next build says.
    fn next_build(&self) -> String {
        let messages =
            std::iter::repeat_with(|| self.messages.recv_timeout(Duration::from_secs(120)).unwrap());
        messages.take_while(|line| !line.contains("watching")).collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// In one step, so that it makes exactly one build however slow the machine is.
fn save(project: &Project, name: &str, bytes: impl AsRef<[u8]>) {
    fs::rename(project.write("saving", bytes).path("saving"), project.path(name)).unwrap();
}

#[test]
fn a_watch_rebuilds_on_each_save_and_outlives_mistakes() {
    let project = game();
    let watcher = Watcher::start(&project);
    watcher.next_build();
    let (good, new) = (project.snapshot("out/mobile"), encoded(&noisy(40, 40, 7), image::ImageFormat::Png));

    save(&project, "art/new.png", &new[..new.len() / 2]);
    assert!(watcher.next_build().contains("new.png") && project.snapshot("out/mobile") == good);
    save(&project, "art/new.png", &new);
    watcher.next_build();
    assert!(project.path("out/mobile/new.ktx2").exists());

    save(&project, "art/texfit.toml", rules(BUDGET, "wieght = 2"));
    assert!(watcher.next_build().contains("wieght"));
    save(&project, "art/texfit.toml", rules(20_000, ""));
    watcher.next_build();
    assert_eq!(Build::open(project.path("out/mobile")).manifest.budget, Some(20_000));
    // Its own outputs and lock start no further build.
    assert_eq!(watcher.messages.recv_timeout(Duration::from_millis(600)), Err(RecvTimeoutError::Timeout));
}

#[test]
#[cfg(unix)]
fn watch_rebuilds_after_a_change_that_keeps_size_and_modification_time() {
    let project = Project::new();
    let encode_bmp = |seed| encoded(&noisy(16, 16, seed), image::ImageFormat::Bmp);
    let reset_modified = |file: &fs::File| file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    project.toml("[target.desktop]");
    for (name, seed) in [("art/a.bmp", 1), ("art/b.bmp", 2)] {
        project.write(name, encode_bmp(seed));
        reset_modified(&fs::File::open(project.path(name)).unwrap());
    }
    let watcher = Watcher::start(&project);
    watcher.next_build();
    let wait_for_output = |is_expected: &dyn Fn(Vec<u8>) -> bool| {
        while !fs::read(project.path("out/desktop/a.ktx2")).is_ok_and(is_expected) {
            watcher.next_build();
        }
    };

    let texture_b = project.read("out/desktop/b.ktx2");
    for (from, to) in [("art/a.bmp", "swap"), ("art/b.bmp", "art/a.bmp"), ("swap", "art/b.bmp")] {
        fs::rename(project.path(from), project.path(to)).unwrap();
    }
    wait_for_output(&|texture| texture == texture_b);

    project.write("art/a.bmp", encode_bmp(3));
    reset_modified(&fs::File::open(project.path("art/a.bmp")).unwrap());
    wait_for_output(&|texture| texture != texture_b);
}
