use super::*;

/// Every value with its place, in order.
fn outline(document: &Document, spot: Spot) -> String {
    let inside: Vec<String> = match document.kind(spot) {
        Kind::List => document.values(spot).map(|item| outline(document, item)).collect(),
        Kind::Table => {
            let entry = |value| format!("{} = {}", outline(document, document.key(value)), outline(document, value));
            document.values(spot).map(entry).collect()
        }
        Kind::Integer | Kind::Text | Kind::Bare => vec![document.text(spot).into()],
    };
    format!("{:?}({})", spot.span(), inside.join(", "))
}

fn in_pieces(text: &str, piece_bytes: usize) -> Option<String> {
    let document = Document::from_pieces(text, piece_bytes, &Allowance::new(None)).ok()?;
    Some(outline(&document, document.root()))
}

/// What the parser makes of the whole text, with nothing cut or skimmed.
fn whole(text: &str) -> Option<String> {
    let mut piece = Piece::default();
    piece.copy(text, 0..text.len());
    let mut document = Document::new(text);
    let root = document.push_empty(Kind::Table, 0..0);
    document.fill_table(root, DeTable::parse(text).ok()?.get_ref(), &piece).ok()?;
    Some(outline(&document, document.root()))
}

const SAMPLE: &str = "\u{feff}a = [ # rows\r\n [1, -20, 0, 1, -20, 0, 1, -20, 0, 1, 7,], ['x', [], \"]\"], # last
  { b.c = [1, 2], b.d = { e = 1, f = [0x10, +2] } },\n]
g.h = 1\ng.i = '''\n[[case]]\n'''
matrix = [[1, 0, 0, 0, 0, 0], [], [0, 0, 0, 0, 0, 123456789012345678]]
[[case]]\nstart = 1\n[[ case ]] # second\nstart = 2\n[[switch]]\n[case.expect]\nmin = 1\nmax = 2\n[[case]]
[[switch]]\n[[switch.also]]\nstep = 1\n[switch.also.if]\na = 1\nb = 2\n[[switch.also]]\n[switch.set]\na = 1
[grid]\nrows = 1\n[grid.tiles]\nx = { cost = 1, self = true }\ny.cost = 2\ny.self = false";

#[test]
fn a_text_means_the_same_wherever_it_is_cut() {
    let expected = whole(SAMPLE);
    assert!(expected.is_some());
    for piece_bytes in 1..SAMPLE.len() {
        assert_eq!(in_pieces(SAMPLE, piece_bytes), expected, "{piece_bytes}");
    }
}

#[test]
fn cutting_and_skimming_hide_no_error() {
    let row = "1, -20, 0, ".repeat(20);
    let lists = ["01", "1 2", ",", "1_a", "-", "[1", "1]", "\r1"].map(|odd| format!("a = [{row}{odd}]"));
    let repeats = ["a = 1\na = 2", "a = [1]\n[[a]]", "[a]\nb = 1\n[a]", "a = {}\na.b = 1", "[[a]]\nb = 1\nb = 2"];
    let commas = ["a = [1,,2]", "a = 1,\nb = 2", "a = { b = 1,, c = 2 }", "a = [1, 2}"];
    for text in lists.iter().map(String::as_str).chain(repeats).chain(commas) {
        assert_eq!(whole(text), None, "{text}");
        assert!((1..20).all(|piece_bytes| in_pieces(text, piece_bytes).is_none()), "{text}");
    }
}
