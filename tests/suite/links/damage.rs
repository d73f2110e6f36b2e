//! A store that is damaged or read-only, and one that someone else has locked.

use super::{LINKS, commented, deployment::Deployment, noise, share};
use crate::{
    cli,
    server::{Server, binary, refused, text},
};
use serde_json::json;
use std::{fs, os::unix::fs::PermissionsExt, path::Path};

const PAGE: usize = 4096;

fn command(data: &Path, arguments: &[&str]) -> cli::Ran {
    cli::run(binary().args(arguments).arg("--data").arg(data))
}

/// A closed database with so many links, and their ids.
fn filled(count: usize) -> (Vec<u8>, Vec<String>) {
    let mut server = Server::start();
    let ids =
        (0..count).map(|it| share(&server, &commented(&server, &noise(900 + it)).id, json!([])));
    let ids = ids.collect();
    server.restart(&[]);
    (fs::read(server.data.path().join("links.sqlite")).unwrap(), ids)
}

#[test]
fn whichever_page_is_lost_each_link_is_exported_or_named() {
    let ((file, ids), mut losses) = (filled(24), Vec::new());
    for page in 1..file.len() / PAGE {
        let (folder, mut file) = (tempfile::tempdir().unwrap(), file.clone());
        file[page * PAGE..][..PAGE].fill(0xa5);
        fs::write(folder.path().join("links.sqlite"), file).unwrap();
        let ran = command(folder.path(), &["links", "export"]);
        let lost = ids.iter().filter(|id| !ran.stdout.contains(*id));
        assert!(lost.clone().all(|id| ran.stderr.contains(id)), "page {page}: {}", ran.stderr);
        assert!(lost.clone().count() == 0 || ran.status == 1);
        losses.push(lost.count());
        if losses.iter().filter(|&&it| it > 0).count() == 1 && losses.last() > Some(&0) {
            let report = command(folder.path(), &["doctor"]).stdout;
            assert!(
                report.contains("FAILED   the database of links")
                    && report.contains("links export"),
                "{report}"
            );
        }
    }
    // Only a root, or the page with the steps that all have in common, costs more than a few.
    assert!(
        losses.iter().filter(|&&it| it > 8).count() <= 3 && losses.iter().any(|&it| it > 0),
        "{losses:?}"
    );
}

#[test]
fn a_snapshot_is_exported_and_left_as_it_is() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let id = share(&server, &commented(&server, "only in the log").id, json!([]));
    for name in ["links.sqlite", "links.sqlite-wal"] {
        fs::copy(server.data.path().join(name), folder.path().join(name)).unwrap();
    }
    let set_mode = |mode| fs::set_permissions(&folder, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    let ran = command(folder.path(), &["links", "export"]);
    assert!(ran.status == 0 && ran.stdout.contains(&id), "{}", ran.stderr);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    set_mode(0o755);
}

#[test]
fn an_empty_file_and_one_of_garbage_are_named_and_kept() {
    for (contents, cause) in [("", "is empty"), ("no database, but some text", "damaged")] {
        let server =
            Server::prepared(|_, data| fs::write(data.join("links.sqlite"), contents).unwrap());
        refused(server.get(&format!("{LINKS}/{}", "0".repeat(26))), 503, cause);
        let report = command(server.data.path(), &["doctor"]).stdout;
        assert!(
            ["links.sqlite", cause, "links import"].iter().all(|it| report.contains(it)),
            "{report}"
        );
        assert_eq!(fs::read_to_string(server.data.path().join("links.sqlite")).unwrap(), contents);
    }
}

#[test]
fn a_lock_on_postgres_stops_sharing_and_not_reading() {
    let site = Deployment::postgres();
    let (server, postgres) = (&site.server, site.postgres.as_ref().unwrap());
    let trace = commented(server, "locked").id;
    let id = share(server, &trace, json!([]));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            postgres.sql("BEGIN; LOCK TABLE links IN SHARE MODE; SELECT pg_sleep(7); COMMIT")
        });
        crate::api::eventually(|| {
            postgres.sql("SELECT mode FROM pg_locks").contains("\nShareLock")
        });
        let body =
            json!({"trace": trace, "notes": [{"step": 0, "line": 1, "text": "x"}]}).to_string();
        for _ in 0..12 {
            let body = body.clone();
            scope.spawn(move || refused(server.post(LINKS, &body), 503, "locked"));
        }
        assert!(text(server.get(&format!("{LINKS}/{id}"))).contains("locked"));
    });
}

fn only_its_maker_can_delete_a_link(site: Deployment) {
    let (server, other) = (&site.server, Server::start());
    let make = |trace: &str| {
        let answer = text(server.post(LINKS, &json!({"trace": trace}).to_string()));
        serde_json::from_str::<lowerdeck_api::link::LinkAddress>(&answer).unwrap()
    };
    let made = make(&commented(server, "by mistake").id);
    let (path, key) = (format!("{LINKS}/{}", made.id), made.key.unwrap());
    // A reader can make the same link again, and gets no key by that.
    assert_eq!((make(&made.id).id, make(&made.id).key), (made.id, None));
    let delete = |server: &Server, key: &str| {
        server.post(&format!("{path}/delete"), &json!({"key": key}).to_string())
    };
    refused(delete(server, "guess"), 403, "key");

    let export = site.path("export");
    fs::write(&export, site.links(&["export"]).stdout).unwrap();
    assert_eq!(
        command(other.data.path(), &["links", "import", export.to_str().unwrap()]).status,
        0
    );
    for server in [server, &other] {
        assert_eq!([delete(server, &key).status(), server.get(&path).status()], [200, 404]);
    }
}

on_both!(only_its_maker_can_delete_a_link);
