//! `export`. What needs a browser, Graphviz or HiGHS is tested in `tests/exports/`.

use super::{AWKWARD_NAMES, Folder, run, run_with};

fn awkward(kind: &str) -> String {
    run_with(AWKWARD_NAMES, &format!("export - --to {kind}")).exits(0).stdout
}

#[test]
fn names_stay_text_in_a_picture() {
    let svg = awkward("svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<&str> = picture.descendants().filter_map(|node| node.text()).collect();
    for name in ["</script><b>시계</b> & \"co\"", "</script><script>alert(1)</script>", "say \"hi\" \\", "&amp", "c\\n"]
    {
        assert!(texts.contains(&name), "{name}");
    }
}

#[test]
fn a_page_has_one_script_and_fetches_nothing() {
    let page = awkward("html");
    assert_eq!(["<script", "</script", "<b>", "<!--", "://"].map(|text| page.matches(text).count()), [1, 1, 0, 0, 0]);
}

#[test]
fn names_stand_only_in_the_comments_of_a_model() {
    let model = awkward("lp");
    assert!(model.contains("스위치"));
    let is_plain = |line: &str| line.chars().all(|mark| mark.is_ascii_alphanumeric() || " +-<=:".contains(mark));
    assert!(model.lines().all(|line| line.starts_with("\\ ") || is_plain(line)), "{model}");
}

#[test]
fn a_model_has_no_line_too_long_for_cplex() {
    let name = "🕒".repeat(1000);
    let file = format!("name = '{name}'\nclocks = 1\nmodulus = 5\nstart = 1\n[switches]\n'{name}' = [0]");
    for model in [run_with(file, "export - --to lp"), run("export rubiks-clock --to lp")] {
        assert!(model.exits(0).stdout.lines().all(|line| line.len() <= 560));
    }
}

#[test]
fn no_name_in_a_model_could_be_an_exponent() {
    let pattern = "clocks = 2\nmodulus = 5\nstart = 0\ntarget = { 0 = [2, 3] }\nswitches = [[0, 1], [1]]";
    let free_and_blocking = "modulus = 5\noverflow = 'block'\nstart = 0\ntarget = '1?'\nmatrix = [[1, 1]]";
    for file in [pattern, free_and_blocking] {
        let model = run_with(file, "export - --to lp").exits(0).stdout;
        let mut words = model.lines().filter(|line| line.starts_with(' ')).flat_map(str::split_whitespace);
        assert!(!words.any(|word| word.starts_with(['e', 'E'])), "{model}");
    }
}

#[test]
fn a_model_says_to_close_the_gap() {
    assert!(awkward("lp").contains("MIP gap to 0"));
}

#[test]
fn a_model_past_the_tolerances_of_solvers_comes_with_a_warning() {
    let large_modulus = "modulus = 1000003\nstart = [1]\nmatrix = [[7]]";
    let long_period = "modulus = [359, 360]\nturn = 'any'\nstart = [1, 1]\nmatrix = [[1, 1]]";
    for file in [large_modulus, long_period] {
        let run = run_with(file, "export - --to lp").exits(0);
        assert!(run.stderr.contains("tolerances") && run.stdout.contains("tolerances"), "{run:?}");
    }
    assert_eq!(run("export geared-lock --to lp").exits(0).stderr, "");
}

#[test]
fn what_cannot_be_exported_is_refused_with_the_reason() {
    run("export sliding-lock --to lp").complains_of("order of presses");
    run("export clocksync --to states-dot").complains_of("too big to draw");
    run_with(super::lit_board(200), "export - --to svg").complains_of("too big to draw");
}

#[test]
fn an_output_file_is_written_whole_or_left_alone() {
    let folder = Folder::with(&[("out", "modulus = 2\nstart = 1\nmatrix = [[1]]")]);
    let run = |line| folder.run(line);
    run("export out --to svg -o ./out").complains_of("the puzzle file itself");
    run("export sliding-lock --to lp -o out").exits(2);
    run("export --to svg -o absent/out").complains_of("can't write");
    run("check out").exits(0);
    run("export --to svg -o out").exits(0);
    assert_eq!(folder.read("out"), run("export --to svg").stdout.as_bytes());
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
}

#[test]
fn no_export_is_a_puzzle_file() {
    let folder = Folder::with(&[("lock.toml", "the lock")]);
    for name in ["lock.toml", "new.TOML"] {
        folder.run(&format!("export --to svg -o {name}")).complains_of("is a puzzle file");
    }
    assert_eq!(folder.read("lock.toml"), b"the lock");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1);
}

#[test]
fn the_picture_in_the_manual_is_what_the_tool_makes() {
    let picture =
        snapbox::Data::read_from(&super::in_project("docs/clocksync.svg"), Some(snapbox::data::DataFormat::Text));
    snapbox::assert_data_eq!(run("export --to svg").stdout, picture.raw());
}

/// What each clock of a file is drawn as.
fn looks(file: &str) -> String {
    let game = run_with(file, "export - --to json --no-solution").exits(0).object();
    let looks = game["clocks"].as_array().unwrap().iter().map(|clock| clock["picture"]["look"].as_str().unwrap());
    looks.collect::<Vec<_>>().join(" ")
}

#[test]
fn looks_follow_from_what_the_presses_do() {
    let three = "clocks = ['a', 'b', 'c']\nmodulus = 4\nstart = 1\n[[switch]]\n";
    let pairs = "for = 'i in clocks for j in clocks if i != j'\n";
    let pour = "let = { n = '= min(x[i], 3 - x[j])' }\nclocks = '= [i, j]'\nstep = '= [-n, n]'";
    let lift = "for = 'i in range(3) for peg in range(4)'\nset = '= {i: peg}'\n";
    let is_free = "if = '= all(x[j] not in (x[i], peg) for j in range(i))'";
    for (file, expected) in [
        (format!("{three}clocks = [0, 1]"), "dial dial dial"),
        (format!("overflow = 'block'\n{three}clocks = [0, 1]"), "slider slider slider"),
        (format!("{three}{pairs}{pour}"), "jug jug jug"),
        (format!("{three}{pairs}cycle = '= [i, j]'"), "tile tile tile"),
        (format!("{three}{lift}{is_free}"), "disc disc disc"),
        (format!("{three}{lift}"), "tile tile tile"),
        (
            "faces = ['.', 'o']\nstart = 'oo.'\ntarget = '..o'\n[[switch]]\nstamp = 'o o . -> . . o'".into(),
            "peg peg peg",
        ),
    ] {
        assert_eq!(looks(&file), expected, "{file}");
    }
}

#[test]
fn captions_descriptions_and_directions_reach_the_answer_and_the_picture() {
    let file = "modulus = 9\nstart = [2, 7]\nturn = 'any'\ndirections = ['up', 'down']\ncaptions = { '<Lid>' = [0] }\n\
                [[switch]]\nfor = 'i in clocks'\ndescription = 'Turn knob {i + 1}'\nclocks = '= [i]'";
    let [answer, picture] = ["solve -", "export - --to svg"].map(|line| run_with(file, line).exits(0).stdout);
    assert!(answer.contains("Turn knob 1: 2 down") && answer.contains("Turn knob 2: 2 up"), "{answer}");
    assert!(picture.contains("&lt;Lid&gt;") && picture.contains("Turn knob 2: 2 up"), "{picture}");
    run_with(file.replace(", 'down'", ""), "solve -").complains_of("two words");
    run_with(file.replace("= [0] }", "= [2] }"), "solve -").complains_of("clock 2");
}

#[test]
fn switches_may_still_be_named_like_the_keys_for_pictures() {
    let file = "clocks = 2\nmodulus = 2\nstart = 1\n[switches]\ncaptions = [0]\ndirections = [1]";
    assert_eq!(run_with(file, "verify - --sequence captions,directions --format json").object()["state"], "0 0");
}
