//! `lowerdeck plot`, `speed` and `sweep`

use crate::cli::{Ran, folder_with, lowerdeck};
use lowerdeck_api::study::{Plot, Speed};

fn command(words: &str) -> Ran {
    let folder = folder_with("func.func @f() {\n  oops\n}");
    lowerdeck(folder.path(), &words.split(' ').collect::<Vec<_>>())
}

fn stdout(words: &str) -> String {
    let ran = command(words);
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    ran.stdout
}

#[test]
fn a_plot_is_drawn_with_its_worst_error() {
    let drawn = stdout("plot --kernel sqrt --from -1 --to 4");
    let rows: Vec<_> = drawn.lines().filter_map(|line| line.split_once(['┤', '│'])).collect();
    // The curve rises from a fifth of the way along to the far corner.
    let start = |row: usize| rows[row].1.chars().position(|mark| mark != ' ').unwrap();
    assert!((1..14).all(|row| start(row) <= start(row - 1)), "{drawn}");
    assert_eq!((rows[0].0.trim(), rows[0].1.chars().count(), start(13)), ("2.00", 64, 12));
    assert!(drawn.contains(" NaN.") && drawn.contains("Worst error: 0.500 ulp at x = "), "{drawn}");

    let json = stdout("plot --kernel log --elem-type f64 --from 1e-9 --json");
    assert!(serde_json::from_str::<Plot>(&json).unwrap().logarithmic);
}

#[test]
fn a_speed_needs_no_inputs() {
    let json = stdout("speed --kernel add_v2 --repeat 2 --json");
    assert_eq!(serde_json::from_str::<Speed>(&json).unwrap().kernel.bytes, (8 << 20) + 4096);
    let table = stdout("speed --kernel neg -i random:20000 --threads 1");
    assert!(table.contains("copy rate") && table.contains("160,000 bytes"), "{table}");
}

#[test]
fn a_sweep_names_the_best_as_flags() {
    let table = stdout("sweep --kernel neg -i 1 --repeat 1 --threads 1");
    assert_eq!(table.lines().filter(|line| line.starts_with("tile ")).count(), 6);
    let flags = table.split_once("Best: ").unwrap().1.split_once(',').unwrap().0;
    let row = table.lines().find(|line| line.contains('*')).unwrap();
    assert_eq!(row.split(' ').nth(1), flags.split(' ').nth(1));
    stdout(&format!("run --kernel neg {flags}"));
}

#[test]
fn what_cannot_be_studied_says_why() {
    for (words, said) in [
        ("plot x.mlir", "x.mlir:2:3: error"),
        ("plot --kernel add_v2", "one input and one output"),
        ("plot --kernel abs -o y.npy", "--output is for `lowerdeck run`"),
        ("speed --kernel abs -i 1", "Give a larger --input"),
        ("sweep --kernel abs -i 1 -p plain", "needs `auto`"),
    ] {
        let ran = command(words);
        assert!(ran.status == 1 && ran.stderr.contains(said), "{words}: {}", ran.stderr);
    }
}
