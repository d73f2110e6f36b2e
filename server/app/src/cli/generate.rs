//! `lowerdeck gen`

use super::{
    c_header, limits::LimitFlags, progress::Progress, report, request::word, source::read_text,
    static_library,
};
use anyhow::{Context, bail, ensure};
use clap::Args;
use futures_util::{StreamExt, stream};
use itertools::Itertools;
use lowerdeck_api::{ElemType, Request, Severity, Target};
use lowerdeck_runtime::Program;
use lowerdeck_tensorflow::kernels;
use lowerdeck_text::source::{Placeholders, expand};
use lowerdeck_worker::{Pool, PoolOptions};
use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

const SUPPORT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/lowerdeck_support.o"));
const MGPU: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/lowerdeck_mgpu.o"));
const LIBRARY: &str = "liblowerdeck_kernels.a";
const HEADER: &str = "lowerdeck_kernels.h";

#[derive(Args)]
pub struct Generate {
    /// Names of built-in kernels, or template files
    #[arg(value_name = "KERNEL", required_unless_present = "all")]
    kernels: Vec<String>,
    /// Every built-in kernel; with --types, those that take them
    #[arg(long)]
    all: bool,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The element types [default: all that each kernel takes]
    #[arg(long, value_name = "TYPE,...", value_delimiter = ',')]
    types: Vec<ElemType>,
    /// The result type for each of --types [default: the kernel's own; for cast, all]
    #[arg(long, value_name = "TYPE,...", value_delimiter = ',', requires = "types")]
    output_types: Vec<ElemType>,
    /// cpu or gpu
    #[arg(long, default_value = "cpu", value_parser = word::<Target>)]
    platform: Target,
    /// The elements that a thread takes at a time
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    tile_size: Option<Vec<u64>>,
    /// The vector registers that one turn of a loop fills
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    unroll_factors: Option<Vec<u64>>,
    /// LLVM's name for the CPU that will run the library [default: this one]
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,
    /// The oldest GPU that will run the library [default: sm_80]
    #[arg(long, value_name = "sm_NN")]
    gpu_arch: Option<String>,
    #[command(flatten)]
    limits: LimitFlags,
}

/// One template, for one pair of types.
struct Unit {
    /// `abs_cpu_f32_f32`
    stem: String,
    /// What messages call the template.
    file: String,
    source: String,
    placeholders: Placeholders,
}

impl Generate {
    pub async fn execute(self) -> anyhow::Result<ExitCode> {
        ensure!(
            self.output_types.is_empty() || self.output_types.len() == self.types.len(),
            "--output-types must be as long as --types: they pair up"
        );
        ensure!(
            self.gpu_arch.is_none() || self.platform == Target::Gpu,
            "--gpu-arch needs --platform gpu"
        );
        let built_in =
            kernels::all().iter().filter(|_| self.all).map(|kernel| (&kernel.name, true));
        let named = self.kernels.iter().map(|name| (name, false));
        let units = named
            .chain(built_in)
            .map(|(name, only_if_supported)| self.units(name, only_if_supported));
        let units: Vec<_> = units.flatten_ok().try_collect()?;
        let units = units
            .into_iter()
            .unique_by(|unit| (unit.stem.clone(), unit.source.clone()))
            .collect_vec();
        ensure!(!units.is_empty(), "no kernel takes these types");
        if let Some(stem) = units.iter().map(|unit| &unit.stem).duplicates().next() {
            bail!("two templates would both be written to `{stem}.o`");
        }
        let Some(programs) = self.compile(&units).await? else { return Ok(ExitCode::FAILURE) };
        self.write(&units, &programs)
            .with_context(|| format!("cannot make {}", self.out.join(LIBRARY).display()))?;
        println!(
            "{} kernels in {}, declared in {HEADER}",
            units.len(),
            self.out.join(LIBRARY).display()
        );
        Ok(ExitCode::SUCCESS)
    }

    fn units(&self, name: &str, only_if_supported: bool) -> anyhow::Result<Vec<Unit>> {
        let is_file =
            name.contains('/') || name == "-" || (name.contains('.') && Path::new(name).is_file());
        let kernel =
            (!is_file).then(|| kernels::find(name)).transpose().map_err(anyhow::Error::msg)?;
        let source =
            kernel.map_or_else(|| read_text(name.as_ref()), |kernel| Ok(kernel.source.clone()))?;
        let file = kernel.map_or(name.to_owned(), |kernel| format!("{}.mlir.tmpl", kernel.name));
        let base = file.rsplit('/').next().and_then(|name| name.split('.').next());
        let base = base.filter(|base| !matches!(*base, "" | "-")).unwrap_or("kernel").to_owned();

        let own = kernel
            .iter()
            .flat_map(|kernel| &kernel.types)
            .map(|pair| (pair.elem_type, pair.output_type));
        let own = own.collect_vec();
        let types = if self.types.is_empty() {
            kernels::common_elem_types(&source)
        } else {
            self.types.clone()
        };
        let pairs = types.iter().enumerate().flat_map(|(index, &elem)| {
            let listed = own.iter().copied().filter(|pair| pair.0 == elem).collect_vec();
            match self.output_types.get(index) {
                Some(&output) => vec![(elem, output)],
                None if listed.is_empty() => {
                    vec![(elem, kernels::default_output_type(&source, elem))]
                }
                None => listed,
            }
        });
        let unit = |(elem_type, output_type)| Unit {
            stem: format!("{base}_{}_{elem_type}_{output_type}", self.platform.name()),
            file: file.clone(),
            source: source.clone(),
            placeholders: Placeholders { target: self.platform, elem_type, output_type },
        };
        Ok(pairs.filter(|pair| !only_if_supported || own.contains(pair)).map(unit).collect())
    }

    /// Gives nothing after it has printed the diagnostics of the first unit that failed.
    async fn compile(&self, units: &[Unit]) -> anyhow::Result<Option<Vec<Arc<Program>>>> {
        let (limits, workers) = (self.limits.limits(), std::thread::available_parallelism()?.get());
        let pool = Pool::new(PoolOptions {
            limits,
            workers,
            queue: 0,
            cache_bytes: 0,
            warm_up: units.len() > workers,
            toolchains: lowerdeck_worker::Toolchains::none(),
        });
        let build = async |unit: &Unit| {
            let request = Request {
                source: Some(unit.source.clone()),
                elem_type: Some(unit.placeholders.elem_type),
                output_type: Some(unit.placeholders.output_type),
                target: self.platform,
                tile_size: self.tile_size.clone(),
                unroll_factors: self.unroll_factors.clone(),
                cpu: self.cpu.clone(),
                gpu_arch: self.gpu_arch.clone(),
                ..Request::default()
            };
            pool.admit(Arc::new(request))?.build(&mut |_| ()).await
        };
        let progress = Progress::of(units.len());
        let (mut built, mut programs) =
            (stream::iter(units).map(build).buffered(workers), Vec::new());
        let mut noted = HashSet::new();
        for unit in units {
            progress.show(programs.len(), &unit.stem);
            let (mut trace, program) = built.next().await.context("a kernel is missing")??;
            // A note with no place, such as that `ptxas` is missing, is the same for every unit.
            trace.diagnostics.retain(|it| {
                it.severity != Severity::Note
                    || it.line.is_some()
                    || noted.insert(it.message.clone())
            });
            progress.clear();
            report::diagnostics(&trace, &unit.file, &mut std::io::stderr())?;
            let Some(program) = program else {
                eprintln!(
                    "lowerdeck: error: `{}` does not compile; nothing was written",
                    unit.stem
                );
                return Ok(None);
            };
            programs.push(program);
        }
        Ok(Some(programs))
    }

    fn write(&self, units: &[Unit], programs: &[Arc<Program>]) -> anyhow::Result<()> {
        let (mut declarations, mut owners) = (Vec::new(), HashMap::new());
        for (unit, program) in units.iter().zip(programs) {
            let entry = program.callable(None).map_err(anyhow::Error::msg)?;
            ensure!(
                !lowerdeck_runtime::imports(program)
                    .iter()
                    .any(|it| it.starts_with("lowerdeck_tf_")),
                "`{}` has strings or variants, which a library's runtime lacks",
                unit.stem
            );
            declarations.push(c_header::declare(entry)?);
            if let Some(other) = owners.insert(&entry.name, &unit.stem) {
                bail!(
                    "`{other}` and `{}` both define `{}`: put the types in its name",
                    unit.stem,
                    entry.name
                );
            }
        }
        fs::create_dir_all(&self.out)?;
        let mut members = vec![("lowerdeck_support.o".into(), SUPPORT)];
        let device = programs.iter().find_map(|program| program.device.as_ref());
        members.extend(device.map(|_| ("lowerdeck_mgpu.o".into(), MGPU)));
        for (Unit { stem, source, placeholders, .. }, program) in units.iter().zip(programs) {
            fs::write(self.out.join(format!("{stem}.mlir")), expand(source, *placeholders))?;
            fs::write(self.out.join(format!("{stem}.o")), &program.object)?;
            if let Some(device) = &program.device {
                fs::write(self.out.join(format!("{stem}.ptx")), device.ptx.concat())?;
            }
            members.push((format!("{stem}.o"), &program.object));
        }
        fs::write(self.out.join(LIBRARY), static_library::archive(&members)?)?;
        let header = c_header::header(&declarations, &programs[0].cpu, device.map(|it| &*it.arch));
        Ok(fs::write(self.out.join(HEADER), header)?)
    }
}
