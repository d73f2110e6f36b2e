//! Crashes, full disks and lost databases.

use super::{
    LINKS, commented,
    deployment::Deployment,
    noise, open,
    postgres::{PASSWORD, Postgres},
    share,
};
use crate::{
    api::eventually,
    cli::run,
    server::{Checks, Server, binary, refused},
};
use lowerdeck_api::link::LinkAddress;
use rustix::process::Signal;
use serde_json::json;
use std::{
    fs::{self, File},
    io::Write,
    os::unix::fs::OpenOptionsExt,
    sync::mpsc,
};

on_both!(
    acknowledged_links_survive_a_kill,
    a_full_disk_or_a_lost_database_loses_nothing,
    deleting_does_not_harm_links_being_made,
);

fn acknowledged_links_survive_a_kill(mut site: Deployment) {
    let traces = [0, 1, 2, 3].map(|n| commented(&site.server, &noise(50_000 + n)));
    let mut acknowledged = Vec::new();
    for round in 0..3 {
        // A restart writes the traces out, so that a kill does not lose them.
        site.restart(&[]);
        let (sender, ids) = mpsc::channel();
        std::thread::scope(|scope| {
            for trace in &traces {
                let (sender, url) = (sender.clone(), format!("{}{LINKS}", site.server.url));
                let post = move |n: usize| {
                    let notes = json!([{"step": 0, "line": 1, "text": format!("{round} {n}")}]);
                    let request = ureq::post(&url).config().proxy(None).build();
                    let answer =
                        request.send(json!({"trace": trace.id, "notes": notes}).to_string());
                    let json = answer.ok()?.into_body().read_to_string().ok()?;
                    sender.send((serde_json::from_str::<LinkAddress>(&json).ok()?.id, trace)).ok()
                };
                scope.spawn(move || (0..).map_while(post).count());
            }
            drop(sender);
            acknowledged.extend(ids.iter().take(10));
            site.server.signal(Signal::KILL);
            site.postgres.iter_mut().for_each(Postgres::crash);
            acknowledged.extend(ids);
        });
        site.postgres.iter_mut().for_each(Postgres::start);
    }
    site.restart(&[]);
    assert!(acknowledged.len() >= 30);
    for (id, trace) in acknowledged {
        assert!(open(&site.server, &id).trace == *trace);
    }
    // Of those that were cut off, none is there in part: an import checks each.
    assert_eq!(site.links(&["export", "all"]).status, 0);
    assert_eq!(site.links(&["import", "all"]).status, 0);
    if let Some(postgres) = &site.postgres {
        assert_eq!(postgres.sql("SELECT count(*) - 5 * count(DISTINCT link) FROM link_texts"), "0");
    }
}

#[track_caller]
fn unavailable(server: &Server, trace: &str, cause: &str) {
    let response = server.post(LINKS, &json!({"trace": trace}).to_string());
    assert!(response.headers().contains_key("retry-after"));
    refused(response, 503, cause);
    assert_eq!(server.get("/healthz").status(), 200);
}

fn a_full_disk_or_a_lost_database_loses_nothing(mut site: Deployment) {
    let first = commented(&site.server, "first");
    let id = share(&site.server, &first.id, json!([]));

    site.set_disk_full(true);
    let second = commented(&site.server, "second");
    // A small link fails as it commits, and a large one before that.
    for trace in [&second, &commented(&site.server, &noise(6 << 20))] {
        unavailable(&site.server, &trace.ok().id, "disk is full");
    }
    assert_eq!(open(&site.server, &id).trace, first);
    site.set_disk_full(false);
    // Often enough to use each of the server's connections.
    let [second_id, ..] = [(); 10].map(|()| share(&site.server, &second.id, json!([])));

    site.set_database_lost(true);
    let third = commented(&site.server, "third");
    unavailable(&site.server, &third.ok().id, "links are unavailable: the database");
    // Never 404, which would say that the link is gone.
    assert_eq!(site.server.get(&format!("/s/{id}")).status(), 503);
    site.set_database_lost(false);
    let third_id = share(&site.server, &third.id, json!([]));

    site.restart(&[]);
    for (id, trace) in [(id, first), (second_id, second), (third_id, third)] {
        assert_eq!(open(&site.server, &id).trace.steps, trace.steps);
    }
}

fn deleting_does_not_harm_links_being_made(site: Deployment) {
    let trace = commented(&site.server, "");
    let link = |n: usize| {
        share(&site.server, &trace.id, json!([{"step": 0, "line": 1, "text": n.to_string()}]))
    };
    // Each deletion races to remove the very texts that the next link needs.
    (1..12).fold(link(0), |old, n| {
        std::thread::scope(|scope| {
            scope.spawn(|| assert_eq!(site.links(&["delete", &old]).status, 0));
            std::thread::sleep(std::time::Duration::from_millis(3 * n as u64));
            let new = link(n);
            eventually(|| site.server.get(&format!("{LINKS}/{old}")).status() == 404);
            assert_eq!(open(&site.server, &new).trace, trace);
            new
        })
    });
}

#[test]
fn a_server_starts_without_its_database_and_finds_it_later() {
    let mut postgres = Postgres::new();
    postgres.crash();
    let server = Server::prepared(|command, data| {
        command.env("LOWERDECK_DATABASE", postgres.url()).env("RUST_LOG", "debug");
        command.stderr(File::create(data.join("log")).unwrap());
    });
    let trace = commented(&server, "");
    unavailable(&server, &trace.ok().id, "the database");
    postgres.start();
    assert_eq!(open(&server, &share(&server, &trace.id, json!([]))).trace, trace);
    let log = fs::read_to_string(server.data.path().join("log")).unwrap();
    assert!(log.contains("links are unavailable") && !log.contains(PASSWORD), "{log}");
}

#[test]
fn no_secret_reaches_the_fullest_log() {
    let postgres = Postgres::new();
    // With no password in the URL, sqlx looks for it in this file.
    let url = postgres.url().replace(&format!(":{PASSWORD}"), "");
    let server = Server::prepared(|command, data| {
        let mut options = File::options();
        let mut file =
            options.create_new(true).write(true).mode(0o600).open(data.join("pass")).unwrap();
        writeln!(file, "canary-line\n*:*:*:*:{PASSWORD}").unwrap();
        command.env("LOWERDECK_DATABASE", format!("{url}&sslpassword=canary&canary-end"));
        command.env("PGPASSFILE", data.join("pass")).env_remove("PGPASSWORD");
        command.env("RUST_LOG", "trace").stderr(File::create(data.join("log")).unwrap());
    });
    let trace = commented(&server, "");
    let id = share(&server, &trace.ok().id, json!([]));
    assert_eq!(open(&server, &id).trace, trace);
    server.get(&format!("/s/{id}?token=canary"));
    let log = fs::read_to_string(server.data.path().join("log")).unwrap();
    assert!(
        log.contains("parameter 2 of the database's URL is ignored") && log.contains("/s/{id}")
    );
    assert!(["canary", &id, &trace.id].iter().all(|secret| !log.contains(secret)), "{log}");
}

#[test]
fn a_mistake_on_the_command_line_does_not_quote_a_password() {
    for line in [
        "serve postgres://a:canary@localhost/b",
        "serve --public-url https://a:canary@localhost",
        "share a.mlir --server ftp://a:canary@localhost",
        "nats://canary@localhost",
    ] {
        let ran = run(binary().args(line.split(' ')));
        assert!(ran.status == 2 && ran.stderr.contains("://..."), "{}", ran.stderr);
        assert!(!ran.stderr.contains("canary"), "{}", ran.stderr);
    }
}

#[test]
fn a_file_that_is_no_database_is_left_alone() {
    let notes = "someone's notes\n".repeat(100);
    let server = Server::prepared(|_, data| fs::write(data.join("links.sqlite"), &notes).unwrap());
    unavailable(&server, &commented(&server, "").ok().id, "not a database");
    assert_eq!(fs::read_to_string(server.data.path().join("links.sqlite")).unwrap(), notes);
}

#[test]
fn a_wrong_database_is_named_and_its_password_is_not() {
    let folder = tempfile::tempdir().unwrap();
    for (database, reason) in [
        ("mysql://a:canary@localhost/b", "postgres://USER"),
        ("postgres://a:canary#@localhost/b", "percent-encoded"),
        ("postgres://localhost:1/canary@localhost/b", "percent-encoded"),
        ("postgres://localhost:1?canary@localhost/b", "percent-encoded"),
        ("sqlite::memory:", "sqlite://FILE"),
        ("sqlite://typo.db", "there is no database at"),
    ] {
        let ran =
            run(binary().current_dir(&folder).args(["links", "export", "--database", database]));
        assert!(ran.status == 1 && ran.stderr.contains(reason), "{}", ran.stderr);
        assert!(!ran.stderr.contains("canary"));
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}
