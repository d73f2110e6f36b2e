//! Runs `mlir-pdll` on a request's patterns, confined to them and to the `.td` files.

use crate::{
    Limits,
    ending::Ending,
    tool::{Failure, TOOLCHAIN, Tool},
};
use lowerdeck_api::{Diagnostic, Kind, Request, RewriteLanguage};
use lowerdeck_compiler::{PATTERNS_FILE, Translation, pdll_input};
use lowerdeck_tensorflow::own_files;
use moka::sync::Cache;
use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
    sync::LazyLock,
};
use tokio::sync::OnceCell;
use walkdir::WalkDir;

/// A rehearsal, a compile and each later question about its trace all need the same translation.
static RECENT: LazyLock<Cache<String, Translation>> = LazyLock::new(|| {
    let weigh = |text: &String, it: &Translation| {
        let bytes = text.len() + it.pdl.as_ref().map_or(0, String::len) + it.stderr.len();
        u32::try_from(bytes).unwrap_or(u32::MAX)
    };
    Cache::builder().max_capacity(8 << 20).weigher(weigh).build()
});

/// `None` for a request with no PDLL. A mistake in the patterns is a translation too.
pub async fn translate(request: &Request, limits: &Limits) -> Result<Option<Translation>, Ending> {
    let given = request.given_rewrites().filter(|it| it.language == RewriteLanguage::Pdll);
    let Some(text) = given.map(|it| pdll_input(&it.text)) else { return Ok(None) };
    if let Some(known) = RECENT.get(&text) {
        return Ok(Some(known));
    }
    let translation = run(&text, limits).await.map_err(|cause| {
        let error = Diagnostic::error(
            Kind::PassFailed,
            format!("{TOOLCHAIN}/bin/mlir-pdll did not finish: {cause}"),
        );
        Ending::Failed(error.of_the_rewrites())
    })?;
    RECENT.insert(text, translation.clone());
    Ok(Some(translation))
}

async fn run(text: &str, limits: &Limits) -> io::Result<Translation> {
    static PDLL: OnceCell<(Tool, Vec<PathBuf>)> = OnceCell::const_new();
    let find = async || {
        // It verifies several patterns side by side, and has no flag against that.
        let tool = Tool::find(Path::new(TOOLCHAIN).join("bin/mlir-pdll")).await?.with_threads();
        io::Result::Ok((tool, tokio::task::spawn_blocking(upstream_definitions).await?))
    };
    let (tool, upstream) = PDLL.get_or_try_init(find).await?;
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path().canonicalize()?;
    let own = write_files(&folder, text)?;

    let folders: BTreeSet<_> = own.iter().filter_map(|file| file.parent()).collect();
    let mut arguments = vec![folder.join(PATTERNS_FILE).display().to_string(), "-x=mlir".into()];
    arguments.extend(folders.iter().map(|folder| format!("-I={}", folder.display())));
    arguments.push(format!("-I={TOOLCHAIN}/include"));
    let readable = own.iter().chain(upstream).map(PathBuf::as_path).collect();
    let output = tool.run(&arguments, readable, limits).await?;

    let local = |text: &str| text.replace(&format!("{}/", folder.display()), "");
    let pdl = match output.failure {
        None => Some(local(&String::from_utf8_lossy(&output.stdout))),
        Some(Failure::Refused(_)) if output.stderr.contains("error:") => None,
        Some(failure) => return Err(io::Error::other(format!("it {failure}"))),
    };
    Ok(Translation { pdl, stderr: local(&output.stderr) })
}

fn is_tablegen(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "td")
}

fn upstream_definitions() -> Vec<PathBuf> {
    let files = WalkDir::new(Path::new(TOOLCHAIN).join("include")).follow_links(true);
    let files = files.into_iter().flatten().filter(|file| is_tablegen(file.path()));
    files.filter_map(|file| file.path().canonicalize().ok()).collect()
}

/// The patterns, and our own dialects' TableGen, which is in this binary.
fn write_files(folder: &Path, text: &str) -> io::Result<Vec<PathBuf>> {
    let own = own_files::all().into_iter().filter(|(path, _)| is_tablegen(path));
    let write = |(path, contents): (&Path, &[u8])| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, contents).map(|()| path)
    };
    own.chain([(Path::new(PATTERNS_FILE), text.as_bytes())]).map(write).collect()
}
