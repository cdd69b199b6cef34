//! `deepsix arena`.

use crate::support::*;

async fn arena(arguments: &str) -> (bool, String) {
    finished(spawn(deepsix().arg("arena").args(arguments.split(' ')))).await
}

/// The cells of the row that starts with these.
fn row<'a>(printed: &'a str, start: &[&str]) -> Vec<&'a str> {
    let mut rows = printed.lines().map(|line| line.split('|').skip(1).map(str::trim).collect::<Vec<_>>());
    rows.find(|cells| cells.starts_with(start)).unwrap_or_else(|| panic!("no {start:?} in {printed}"))
}

#[tokio::test]
async fn it_prints_means_with_intervals_for_every_table() {
    let (succeeded, printed) = arena("--games 30").await;
    assert!(succeeded, "{printed}");
    let shots = |level| {
        let (mean, reach) = row(&printed, &["boxed", level])[2].split_once(" ± ").unwrap();
        assert!((1.0..10.0).contains(&reach.parse::<f64>().unwrap()));
        mean.parse::<f64>().unwrap()
    };
    assert!(shots("easy") > shots("medium") && shots("medium") > shots("hard"), "{printed}");
    for ruleset in ["classic", "ten_ships", "salvo", "advanced"] {
        assert!(row(&printed, &[ruleset, "hard", "medium"])[3].contains("% ("));
    }
    assert!(row(&printed, &["boxed", "edge-hugging"])[4].starts_with("0% to"));
}

#[tokio::test]
async fn a_seed_decides_the_games() {
    let rows = async |seed| {
        let (_, printed) = arena(&format!(r#"hiding --games 5 --rules {{"grid":7}} --seed {seed}"#)).await;
        row(&printed, &["custom", "uniform"]).join("|")
    };
    assert_eq!(rows(1).await, rows(1).await);
    assert_ne!(rows(1).await, rows(2).await);
}

#[tokio::test]
async fn a_bad_argument_is_named() {
    for (arguments, cause) in [("--games 1", "--games"), ("--rules clasic", "classic"), ("shot", "shots")] {
        let (succeeded, printed) = arena(arguments).await;
        assert!(!succeeded && printed.contains(cause), "{printed}");
    }
}
