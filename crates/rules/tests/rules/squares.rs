use deepsix_rules::{Board, Square};
use proptest::prelude::*;

#[test]
fn squares_read_as_people_type_them() {
    let cases = [
        ("B7", "B7"),
        ("b 7", "B7"),
        (" B-7 ", "B7"),
        ("b - 7", "B7"),
        ("В3", "C3"),
        ("к10", "J10"),
        ("М12", "L12"),
        ("Z99", "Z99"),
    ];
    for (text, square) in cases {
        assert_eq!(text.parse::<Square>().unwrap().to_string(), square);
    }
}

#[test]
fn unreadable_squares_are_refused() {
    for text in ["", "A", "7", "A0", "A100", "Й1", "Ё1", "Н1", "7B", "AA1", "A+1", "A--1", "A1.0", "A1 0", "ß1", "A٣"]
    {
        assert!(text.parse::<Square>().is_err(), "{text:?}");
    }
}

#[test]
fn a_board_lists_its_squares_in_reading_order() {
    let squares: Vec<Square> = Board::full(12).squares().collect();
    assert_eq!(squares.len(), 144);
    assert!(squares.is_sorted());
    assert_eq!(format!("{:?}", &squares[11..13]), "[L1, A2]");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_is_refused_or_reads_back_the_same(text in "\\PC{0,6}|[ ]?[a-zA-Zа-яА-Я][ -]{0,2}[0-9]{0,3}") {
        if let Ok(square) = text.parse::<Square>() {
            prop_assert_eq!(square.to_string().parse(), Ok(square));
            prop_assert_eq!(Square::new(square.column(), square.row()), Some(square));
        }
    }
}
