//! Keeps the index current: loads it from disk, has it built, and watches a team's folders.

use super::{builder::Order, error::BuildError};
use lowerdeck_index::{Index, Shard, Trees};
use lowerdeck_worker::tool::TOOLCHAIN;
use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::{sync::watch, task::spawn_blocking};

#[derive(Default)]
pub struct State {
    /// The last one serves until the next is ready.
    pub index: Option<Arc<Index>>,
    pub building: bool,
    pub error: Option<Arc<BuildError>>,
}

#[derive(Clone)]
pub struct Keeper {
    pub folders: Vec<PathBuf>,
    pub includes: Vec<PathBuf>,
    /// Under the server's data, for our own files and for the team's shard.
    pub own: PathBuf,
    /// For the shard of the installed headers.
    pub shared: PathBuf,
    pub sandboxed: bool,
}

/// The files as they are now, and the shards that would cover them.
struct Survey {
    trees: Trees,
    orders: Vec<Order>,
    fingerprint: u64,
}

impl Keeper {
    pub(super) fn start(self) -> watch::Receiver<State> {
        let (sender, receiver) = watch::channel(State { building: true, ..State::default() });
        tokio::spawn(async move {
            let mut current = None;
            loop {
                let pause = self.refresh(&sender, &mut current).await.unwrap_or_else(|error| {
                    tracing::error!("cannot build the index: {error}");
                    let error = Arc::new(error);
                    sender
                        .send_modify(|state| (state.building, state.error) = (false, Some(error)));
                    Duration::from_secs(30)
                });
                if current.is_some() && self.folders.is_empty() && self.includes.is_empty() {
                    return;
                }
                tokio::time::sleep(pause).await;
            }
        });
        receiver
    }

    /// Returns when to look again.
    async fn refresh(
        &self,
        state: &watch::Sender<State>,
        current: &mut Option<u64>,
    ) -> Result<Duration, BuildError> {
        let (keeper, start) = (self.clone(), Instant::now());
        let Survey { trees, orders, fingerprint } =
            spawn_blocking(move || keeper.survey()).await??;
        let pause = (start.elapsed() * 50).clamp(Duration::from_secs(1), Duration::from_secs(10));
        if *current == Some(fingerprint) {
            return Ok(pause);
        }
        state.send_modify(|state| state.building = true);
        let mut shards = Vec::new();
        for order in orders {
            shards.push(match load(&order.shard).await {
                Ok(shard) => shard,
                Err(error) => {
                    // What is there and cannot be read is damaged.
                    if !matches!(error, BuildError::Io(it) if it.kind() == io::ErrorKind::NotFound)
                    {
                        fs::remove_file(&order.shard)?;
                    }
                    order.place().await?;
                    load(&order.shard).await?
                }
            });
        }
        let index = spawn_blocking(move || {
            Index::new(trees, shards, &lowerdeck_compiler::pass_summaries())
        })
        .await?;
        let status = index.status();
        for problem in status.problems {
            let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
            tracing::warn!("cannot index {}{line}: {}", problem.file, problem.message);
        }
        let seconds = start.elapsed().as_secs_f32();
        tracing::info!("indexed {} files with {} ops in {seconds:.1} s", status.files, status.ops);
        state.send_replace(State { index: Some(Arc::new(index)), ..State::default() });
        *current = Some(fingerprint);
        Ok(pause)
    }

    fn survey(&self) -> Result<Survey, BuildError> {
        let mut trees = Trees::installed(&Path::new(TOOLCHAIN).join("include"));
        // The binary holds our own files, and the code that reads all of them.
        let binary = fs::metadata("/proc/self/exe")?;
        let installed = trees.fingerprint((binary.len(), binary.modified()?));
        let own = self.own.join("op_definitions");
        unpack(&own).map_err(|cause| BuildError::Unpacking { folder: own.clone(), cause })?;
        trees.add_as("op_definitions", &own);
        trees.add_include_dir(own.join("tf"));
        trees.add_include_dir(self.own.clone());

        let order = |trees: &Trees, paths, shard| Order {
            trees: trees.clone(),
            paths,
            shard,
            sandboxed: self.sandboxed,
        };
        let paths = trees.paths().map(str::to_owned).collect();
        let base = order(&trees, paths, self.shared.join(format!("mlir-{installed:016x}.shard")));
        trees.add_team(&self.folders, &self.includes);
        let fingerprint = trees.fingerprint(installed);
        let paths = trees.paths().filter(|path| !base.trees.contains(path)).map(str::to_owned);
        let shard = self.own.join(format!("team-{fingerprint:016x}.shard"));
        let team = Some(order(&trees, paths.collect(), shard)).filter(|it| !it.paths.is_empty());
        Ok(Survey { orders: team.into_iter().chain([base]).collect(), trees, fingerprint })
    }
}

async fn load(path: &Path) -> Result<Shard, BuildError> {
    let file = File::open(path)?;
    Ok(spawn_blocking(move || Shard::read(file)).await??)
}

/// TableGen needs our own files on disk. One that is already right keeps its date.
fn unpack(folder: &Path) -> io::Result<()> {
    for (path, contents) in lowerdeck_tensorflow::own_files::all() {
        let path = folder.join(path);
        if !fs::read(&path).is_ok_and(|there| there == contents) {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, contents)?;
        }
    }
    Ok(())
}
