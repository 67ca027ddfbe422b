use std::{fs, io, process::Stdio};

use super::*;

fn create_broken_pipe() -> Stdio {
    let (_reader, writer) = io::pipe().unwrap();
    writer.into()
}

#[test]
fn broken_stdout_and_stderr_leave_the_exit_status_unchanged() {
    let project = Project::mixed();
    project.toml("[[rule]]\nfiles = 'causes-a-warning'\nweight = 2");
    for (arguments, expected_status) in [
        ("build art -o out --target desktop", 0),
        ("build art -o out --target desktop --budget 1 --json", 3),
        ("info missing.png", 1),
        ("--unknown-flag", 2),
        ("--help", 0),
        ("completions bash", 0),
    ] {
        let mut command = project.command(arguments);
        let status = command.stdout(create_broken_pipe()).stderr(create_broken_pipe()).status().unwrap();
        assert_eq!(status.code(), Some(expected_status), "{arguments}");
    }
}

#[test]
fn source_bytes_stay_readable_after_the_file_is_truncated() {
    let project = Project::new();
    let expected = encoded(&noisy(200, 200, 1), image::ImageFormat::Png);
    let bytes = texfit::source::read_bytes(&project.write("a.png", &expected).path("a.png")).unwrap();
    fs::write(project.path("a.png"), []).unwrap();
    assert!(bytes[..] == expected);
}
