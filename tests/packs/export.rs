//! Packs for games and for playtesting.

use serde_json::json;

use super::{BOARD, Folder, each};

fn pack() -> Folder {
    let board = format!("{BOARD}[[case]]\nname = 'corner'\nstart = '011001000'");
    let dial =
        "name = 'Dial'\nfaces = ['N', 'E', 'S']\ntarget = 'N'\nmatrix = [[1]]\n[[case]]\nname = 'east'\nstart = 'E'";
    Folder::with(&[("pack/2.toml", &board), ("pack/1.toml", dial), ("pack/notes.txt", "no puzzle")])
}

#[test]
fn a_folder_becomes_one_object_for_each_puzzle_in_order_of_their_names() {
    let [dial, board] = &pack().run("export pack --to json").exits(0).objects()[..] else { panic!("two puzzles") };
    assert_eq!(json!([dial["schema"], dial["name"], dial["clocks"][0]["faces"]]), json!([1, "Dial", ["N", "E", "S"]]));
    assert_eq!(json!([dial["levels"][0]["start"], dial["levels"][0]["cost"]]), json!([[1], 2]));
    assert_eq!(each(&board["levels"], "sequence"), json!([[{ "switch": "r0c2", "times": 1 }]]));
}

#[test]
fn an_exported_pack_is_checked_against_its_folder() {
    let folder = pack();
    let exported = folder.run("export pack --to json").exits(0).stdout;
    folder.write("pack.jsonl", &exported);
    let passed = folder.run("check pack --levels pack.jsonl --expect-field cost").exits(0);
    assert!(passed.stdout.contains("2 of 2 cases"), "{}", passed.stdout);
    folder.run("check pack/2.toml --levels pack.jsonl").exits(0).says("skipped 1 level of the puzzle `Dial`");

    let stale = exported.replace("\"cost\":2", "\"cost\":1");
    folder.write("pack.jsonl", &stale);
    folder.run("check pack --levels pack.jsonl --expect-field cost --update").exits(1).says("east");
    assert_eq!(folder.read("pack.jsonl"), stale.as_bytes());
}

#[test]
fn an_export_of_other_rules_fails_and_says_what_differs() {
    // Its one level costs 1 under each of the rules below.
    let file = "clocks = 2\nmodulus = 3\nstart = [2, 0]\nswitch = [{ clocks = [0] }, { name = 'b', clocks = [1] }]";
    let folder = Folder::with(&[("lock.toml", file), ("copy.toml", file)]);
    folder.write("a.json", folder.run("export lock.toml --to json").exits(0).stdout);
    folder.run("check lock.toml --levels a.json").exits(0);
    folder.run("check copy.toml --levels a.json").exits(1).says("an export of `lock`, not of `copy`");
    for (changed, words) in [
        (file.replace("[1] }", "[0, 1] }"), "switch `b` has `[1]` as its `clocks`, but the file has `[0,1]`"),
        (file.replace("[1] }", "[1], cost = 2 }"), "`cost`"),
        (file.replace("[1] }", "[1] }, { clocks = [0, 1] }"), "it has 2 switches, but the file has 3"),
        (file.replace("= 3", "= [3, 4]"), "`modulus`"),
    ] {
        folder.write("lock.toml", changed);
        folder.run("check lock.toml --levels a.json").exits(1).says("stale-export").says(words);
    }
}

#[test]
fn an_export_of_other_levels_fails_at_any_depth() {
    let case = |name: &str, start: &str| format!("[[case]]\nname = '{name}'\nstart = '{start}'\n");
    let file = format!("{BOARD}{}", case("corner", "011001000"));
    let folder = Folder::with(&[("pack/a.toml", &file)]);
    let exported = folder.run("export pack --to json").exits(0).stdout;
    for data in [exported.clone(), format!(r#"{{"version": 2, "pack": {exported}}}"#)] {
        folder.write("a.json", &data);
        for (changed, words) in [
            (format!("target = 1\n{file}"), "level `corner` has another target"),
            (file.replace("011001000", "110100000"), "level `corner` has another start"),
            (file.replace("corner", "nook"), "where the file has `nook`"),
            (file.clone() + &case("more", "110100000"), "it has 1 level, but the file has 2"),
        ] {
            folder.write("pack/a.toml", changed);
            folder.run("check pack --levels a.json").exits(1).says("stale-export").says(words);
        }
        folder.write("pack/a.toml", &file);
        folder.run("check pack --levels a.json").exits(0);
        for (old, new, words) in [
            (r#""switch":"r0c2""#, r#""switch":"r0c0""#, "misses the target"),
            (r#""switch":"r0c2""#, r#""switch":"r9c9""#, "not allowed"),
            (r#""times":1"#, r#""times":3"#, "costs 3, not 1"),
        ] {
            folder.write("a.json", data.replace(old, new));
            folder.run("check pack --levels a.json --update").exits(1).says(words);
        }
    }
    folder.write("a.json", exported);
    folder.write("pack/b.toml", BOARD);
    folder.run("check pack --levels a.json").exits(1).says("lacks the puzzle `b`");

    folder.write("pack/a.toml", file + &case("more", "110100000"));
    for option in ["--case more", "--start 111111111", "--target 1"] {
        folder.write("a.json", folder.run(&format!("export pack/a.toml --to json {option}")).exits(0).stdout);
        folder.run("check pack/a.toml --levels a.json").exits(0);
    }
}

#[test]
fn the_start_in_an_export_is_no_repeat_of_a_case() {
    let file = format!("start = '011001000'\n{BOARD}[require]\ndistinct_cases = true\n[[case]]\nstart = '011001000'");
    let folder = Folder::with(&[("a.toml", &file)]);
    for options in ["", " --no-solution"] {
        folder.write("a.json", folder.run(&format!("export a.toml --to json{options}")).exits(0).stdout);
        assert_eq!(folder.run("check a.toml --levels a.json").exits(0).stdout, "a.json: ok (2 of 2 cases passed)\n");
    }
}

#[test]
fn a_folder_becomes_one_page() {
    let page = pack().run("export pack --to html").exits(0).stdout;
    assert!(page.contains("<title>pack</title>") && page.find("east") < page.find("corner") && page.contains("east"));
}

#[test]
fn without_solutions_nothing_is_solved() {
    let folder = pack();
    let levels = &folder.run("export pack --to json --no-solution").exits(0).objects()[0]["levels"];
    assert_eq!(json!([each(levels, "cost"), each(levels, "sequence")]), json!([[null], [null]]));
    for kind in ["svg", "html", "json", "states-dot"] {
        folder.run(&format!("export pack/2.toml --to {kind} --time-limit 0s")).exits(3);
        folder.run(&format!("export pack/2.toml --to {kind} --time-limit 0s --no-solution")).exits(0);
    }
}

#[test]
fn a_pack_is_exported_whole_or_not_at_all() {
    let folder = pack();
    folder.run("export pack --to svg").exits(2).says("is a folder");
    folder.run("export pack --to json -o pack/1.toml").exits(2).says("is a puzzle file");
    folder.write("pack/3.toml", BOARD);
    assert_eq!(folder.run("export pack --to json").exits(0).objects()[2]["levels"], json!([]));
    folder.run("export pack --to html").exits(2).says("no [[case]]");
    folder.write("pack/3.toml", "modulus = ");
    assert_eq!(folder.run("export pack --to json").exits(2).says("3.toml").stdout, "");
}

#[test]
fn a_command_that_takes_one_puzzle_suggests_a_file_of_a_folder() {
    let folder = Folder::with(&[("pack/._a.toml", ""), ("pack/b.toml", BOARD), ("empty/notes.txt", "")]);
    for command in ["solve", "batch", "analyze", "generate", "verify --counts 1", "export --to svg"] {
        folder.run(&format!("{command} pack")).exits(2).says("name one file in it, such as pack").says("b.toml");
        folder.run(&format!("{command} empty")).exits(2).says("a folder with no .toml file");
    }
    folder.run("batch --input pack").exits(2).says("name one file in it");
}
