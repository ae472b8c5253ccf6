//! `bindgen MODULE FOLDER` does what `wasm-bindgen --target web` does, and packs the module with xz.
//!
//! That tool must have exactly the version of the `wasm-bindgen` crate. Built from the same lock
//! file, this one always has, and nothing needs installing.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::bail;
use lzma_rust2::{XzOptions, XzWriter};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: bindgen MODULE FOLDER") };
    Bindgen::new()
        .input_path(module)
        .out_name("solver")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)?;

    let folder = Path::new(folder);
    let mut options = XzOptions::with_preset(6);
    // Instructions have any length, so a byte is foretold by the one before it and not by its position.
    (options.lzma_options.lc, options.lzma_options.pb, options.lzma_options.nice_len) = (4, 0, 273);
    let mut packed = XzWriter::new(File::create(folder.join("solver_bg.wasm.xz"))?, options)?;
    packed.write_all(&fs::read(folder.join("solver_bg.wasm"))?)?;
    packed.finish()?;
    Ok(())
}
