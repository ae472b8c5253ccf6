//! Changes for one run, and the limit on memory.

use clocksolve::{PuzzleFile, ReadOptions};

use super::{after, parse, spots};

const BOARD: &str = "modulus = 2\nstart = '10/01'\n[grid]\n[[case]]\nstart = '11/11'";

fn with(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    change(&mut options);
    options
}

#[test]
fn a_new_size_or_modulus_sets_the_levels_aside() {
    let options = with(|all| (all.size, all.modulus, all.faces) = (Some((2, 3)), Some(3), Some("-,x,o".into())));
    let file = PuzzleFile::parse_with(BOARD, &options).unwrap();
    assert!(file.start().is_none() && file.cases().is_empty());
    assert_eq!(after(&file, "--x/o--", "r0c1 r0c0").unwrap(), "ooo-x-");
}

#[test]
fn new_faces_keep_the_levels() {
    let file = PuzzleFile::parse_with(BOARD, &with(|options| options.faces = Some("-,x".into()))).unwrap();
    assert_eq!(file.puzzle().format_state(file.start().unwrap()), "x - - x");
}

#[test]
fn an_option_that_does_not_fit_is_refused() {
    let size = with(|options| options.size = Some((3, 3)));
    let modulus = with(|options| options.modulus = Some(3));
    let faces = |faces: &str| with(|options| options.faces = Some(faces.into()));
    let with_target = format!("target = '01/10'\n{BOARD}");
    for (text, options, expected) in [
        ("modulus = 2\nmatrix = [[1]]", &size, "conflict "),
        ("modulus = 2\n[grid]\nshape = '#.'", &size, "conflict shape"),
        (&with_target, &size, "bad-state 01"),
        ("modulus = [2, 4]\nmatrix = [[1, 1]]", &modulus, "conflict [2, 4]"),
        ("faces = [1, 2]\ntarget = 1\nmatrix = [[1]]", &modulus, "conflict faces"),
        (BOARD, &faces("a,b,c"), "conflict "),
        (BOARD, &faces("a,a"), "bad-face "),
    ] {
        assert_eq!(spots(text, PuzzleFile::parse_with(text, options)), [expected], "{text}");
    }
    assert!(
        PuzzleFile::parse_with(&with_target, &with(|options| (options.size, options.has_target) = (size.size, true)))
            .is_ok()
    );
}

#[test]
fn a_start_of_another_size_names_the_size_to_add() {
    let hint = |start| parse(BOARD).puzzle().parse_state(start).unwrap_err().to_string();
    assert!(hint("101/010").contains("--size 2x3") && hint("101010101").contains("--size 3x3"));
    assert!(["101/01", "10/02", "10101"].iter().all(|start| !hint(start).contains("--size")));
}

#[test]
fn a_short_file_that_stands_for_too_much_is_refused_by_the_memory_limit() {
    let text = "clocks = 4\nmodulus = 2000000000\nswitches = []\navoid = 'same'";
    let error = PuzzleFile::parse_with(text, &with(|options| options.memory = Some(1 << 30))).unwrap_err().to_string();
    assert!(error.contains("memory limit of 1024 MiB") && error.contains("--memory-limit"), "{error}");
}

#[test]
fn a_refusal_for_memory_names_a_limit_that_opens_the_file() {
    let many_tokens = format!("{BOARD}{}", "\n".repeat(4_000_000));
    let wide_rules = "modulus = 2\n[grid]\nrows = 40\ncolumns = 45\nif = 0".to_string();
    for text in [many_tokens, wide_rules] {
        let within = |bytes| PuzzleFile::parse_with(&text, &with(|options| options.memory = Some(bytes)));
        let error = within(1 << 20).unwrap_err().to_string();
        let named = error.split_once("--memory-limit ").unwrap().1.split_once("GiB").unwrap().0;
        assert!(within(named.parse::<u64>().unwrap() << 30).is_ok(), "{error}");
    }
}
