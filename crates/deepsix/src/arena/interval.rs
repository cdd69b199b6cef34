//! Estimates with their 95% intervals.

const Z_95: f64 = 1.96;

/// The mean of two or more values, by the normal approximation.
pub fn mean(values: impl IntoIterator<Item = impl Into<f64>>) -> String {
    let values: Vec<f64> = values.into_iter().map(Into::into).collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    format!("{mean:.2} ± {:.2}", Z_95 * (variance / count).sqrt())
}

pub fn share(part: usize, whole: usize) -> String {
    let [share, low, high] = wilson(part as f64, whole as f64).map(|share| 100.0 * share);
    format!("{share:.1}% ({low:.1} to {high:.1})")
}

/// The difference in rating at which Elo's formula expects that score.
pub fn rating_gap(score: f64, games: usize) -> String {
    let [gap, low, high] = wilson(score, games as f64).map(|share| 400.0 * (share / (1.0 - share)).log10());
    format!("{gap:.0} ({low:.0} to {high:.0})")
}

/// A share and the ends of Wilson's interval, which stays true near 0 and 1.
fn wilson(part: f64, whole: f64) -> [f64; 3] {
    let z_squared = Z_95 * Z_95;
    let centre = part + z_squared / 2.0;
    let reach = Z_95 * (part * (whole - part) / whole + z_squared / 4.0).sqrt();
    let [low, high] = [centre - reach, centre + reach].map(|end| (end / (whole + z_squared)).clamp(0.0, 1.0));
    [part / whole, low, high]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_worked_examples() {
        assert_eq!(mean([2, 4, 4, 4, 5, 5, 7, 9]), "5.00 ± 1.48");
        assert_eq!(share(50, 100), "50.0% (40.4 to 59.6)");
        assert_eq!(share(10, 10), "100.0% (72.2 to 100.0)");
        assert_eq!(share(0, 10), "0.0% (0.0 to 27.8)");
        assert_eq!(rating_gap(50.0, 100), "0 (-68 to 68)");
        assert!(rating_gap(100.0, 110).starts_with("400 "));
    }
}
