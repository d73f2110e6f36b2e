//! What holds after any actions, tried on random walks. A failure names its seed.

use crate::{
    samples::{CATALOG, paste},
    tab::{self, Tab},
};
use fastrand::Rng;
use lowerdeck_api::{ElemType, Fix, RewriteLanguage, Target, script::Schedule, study::Tuning};
use lowerdeck_listing::pipeline::Pass;
use lowerdeck_model::{
    playground::{
        Action::{self, *},
        Browser, EXAMPLES, Log, Origin, Session, State, Study, Then, address,
        fields::FIELDS,
        rewrites::starter,
    },
    trace::{self, Spot, Toggle, View},
};

const SEEDS: u64 = 150;
const STEPS: usize = 40;

#[test]
fn no_action_loses_text() {
    walks(|session, typed, seed| {
        let kept: Vec<_> = session.browser.drafts().iter().map(texts).collect();
        let on_screen = texts(session.state());
        let is_waiting = session.browser.cancel_save();
        is_waiting.then(|| session.browser.save_soon());
        for word in typed {
            let is_kept = kept.iter().any(|it| it.contains(word));
            assert!(is_kept || (is_waiting && on_screen.contains(word)), "seed {seed} lost {word}");
        }
    });
}

#[test]
fn an_address_gives_its_state_back() {
    walks(|session, _, seed| {
        for catalog in [Some(&*CATALOG), None] {
            let mut state = session.state().clone();
            let reading = address::read(&address::write(&state, catalog), &CATALOG);
            // An address cannot say that an example lacks its own inputs.
            let origin = catalog.and_then(|it| it.origin_of(&state.program.source));
            for (index, text) in origin.map(Origin::state).unwrap_or_default().call.inputs {
                state.call.inputs.entry(index).or_insert(text);
            }
            assert_eq!(
                (reading.state, reading.faults, reading.lack),
                (state, vec![], None),
                "seed {seed}"
            );
        }
    });
}

/// `check` gets the words that have been typed so far. Typing only adds, so each must outlast all.
fn walks(check: impl Fn(&mut Session<Tab>, &[String], u64)) {
    for seed in 0..SEEDS {
        let (rng, mut session, mut typed) = (&mut Rng::with_seed(seed), tab::open(""), Vec::new());
        for step in 0..STEPS {
            match rng.u8(..20) {
                0..3 => tab::pause(&mut session),
                3..6 => tab::go(&mut session, rng.isize(-2..=2)),
                6 => session = tab::reload(session),
                7..13 => {
                    let word = format!("word{step}x");
                    if let Some(action) = typing(rng, session.state(), &word) {
                        session.act(action);
                        typed.push(word);
                    }
                }
                _ => _ = control(rng, &session).map(|action| session.act(action)),
            }
            check(&mut session, &typed, seed);
        }
    }
}

fn texts(state: &State) -> String {
    format!("{:?}", (&state.program, &state.baseline, &state.call.inputs))
}

/// None where the page has no such field.
fn typing(rng: &mut Rng, state: &State, word: &str) -> Option<Action> {
    let options = &state.program.options;
    let longer = |text: Option<&str>| format!("{} --{word}", text.unwrap_or_default());
    Some(match rng.u8(..7) {
        0 => paste(&format!("// {word} é&#=%+")),
        _ if state.is_log() => return None,
        1 => TypeSource(longer(Some(&state.program.source)).into()),
        2 => TypeRewrites(longer(Some(&options.rewrites.as_ref()?.text))),
        3 => TypePipeline(Some(longer(options.pipeline.as_deref()))),
        4 => {
            TypeBaselinePipeline(Some(longer(state.baseline.as_ref()?.options.pipeline.as_deref())))
        }
        5 => TypeInput(0, format!("{word} {}", state.call.inputs.get(&0).map_or("", |it| it))),
        _ => {
            let names = options.pipeline.iter().flat_map(|it| it.split([' ', '\n', ',', '(', ')']));
            let names = names.filter(|name| name.contains("word")).chain([word]);
            EditPasses(names.map(|name| Pass::new(name, None)).collect(), None, Then::Select(0))
        }
    })
}

fn control(rng: &mut Rng, session: &Session<Tab>) -> Option<Action> {
    let state = session.state();
    Some(match rng.u8(..26) {
        0 => Open(Box::new(rng.choice(EXAMPLES)?.state())),
        1 => Open(Box::new(rng.choice(session.browser.drafts())?)),
        2 => OpenKernel(rng.choice(&CATALOG.kernels)?),
        3 => OpenLog(Log { id: Some("7".into()), name: "a b.log".into() }, "cse".into()),
        4 => Continue("module {}".into(), rng.bool().then(|| "cse".into())),
        5..9 => Look(look(rng)?),
        _ if state.is_log() => return None,
        9 => Mend(Box::new(Fix { source: Some("mended".into()), ..Fix::default() })),
        10 => Mend(Box::new(Fix { pipeline: Some("auto".into()), ..Fix::default() })),
        11 => PickPipeline(rng.bool().then(|| "plain".into())),
        12 => {
            UseRewrites(starter(rng.choice([RewriteLanguage::Pdll, RewriteLanguage::Transform])?))
        }
        13 if rng.bool() => OwnSchedule(Schedule {
            script: "// tiles".into(),
            pipeline: "apply-rewrites,auto".into(),
        }),
        13 => DropRewrites,
        14 | 15 => {
            let menu: Vec<_> = FIELDS.iter().filter(|field| field.menu.is_some()).collect();
            Set(rng.choice(menu)?, rng.choice(["", "0", "1", "2,4", "x"])?.into())
        }
        16 => PickTarget(rng.choice([Target::Cpu, Target::Gpu])?),
        17 => PickElemType(Some(ElemType::F64)),
        18 => PickEntry("f".into()),
        19 => FillInput(0, "ones".into()),
        20 => SetInputs(vec![(0, "random:9".into())]),
        21 => rng.choice([StartComparing, KeepAsBaseline])?,
        22 => Swap,
        23 => PickStudy(rng.choice(Study::ALL)?),
        24 => Tune(Tuning { tile_size: 8, unroll: 2 }),
        _ => rng.choice([FlipGeneric, FlipSimulate, FlipWide, FlipPassEditor, ClosePassEditor])?,
    })
}

fn look(rng: &mut Rng) -> Option<trace::Look> {
    use trace::Look::*;
    let spot = Spot { step: "cse.2".into(), line: 3, value: rng.bool().then(|| "%0".into()) };
    let toggles =
        [Toggle::Diff, Toggle::SideBySide, Toggle::Wrap, Toggle::Unchanged, Toggle::WholeWord];
    let (toggle, view) =
        (rng.choice(toggles)?, rng.choice([View::Ir, View::Graph, View::Compare])?);
    let texts = [At, Past, Against, Find, Draw].map(|look| look("a &#é".into()));
    rng.choice(
        [texts, [Through(view), Flip(toggle), Flip(toggle), Choose(spot), ChooseNothing]].concat(),
    )
}
