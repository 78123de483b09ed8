//! Builds the browser bundle and embeds it with `style/` and `public/`, so that plain `cargo install`
//! gives one whole binary.
//!
//! `RELAY_WASM=require` fails without the WASM target, and `RELAY_WASM=skip` leaves the bundle out.
//! Unset, a missing target is a warning.

use std::collections::BTreeMap;
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use flate2::Compression;
use flate2::write::GzEncoder;

const TARGET: &str = "wasm32-unknown-unknown";

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// By URL path.
type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let is_release = env::var("PROFILE")? == "release";
    println!("cargo::rerun-if-env-changed=RELAY_WASM");
    for source in ["app", "style", "public", "Cargo.lock"] {
        println!("cargo::rerun-if-changed=../{source}");
    }
    if env::var("TARGET")?.ends_with("-linux-gnu") {
        // Loading the shared unwinder, libgcc_s, is about a twentieth of what a hook costs.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
        if is_release && oldest_glibc().is_some_and(|version| version >= (2, 36)) {
            // Every start reads the whole list of addresses to relocate, and this packs it.
            println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
        }
    }
    let mut files = read_folder(&root.join("public"), "")?;
    let sheets = read_folder(&root.join("style"), "")?;
    files.insert(
        "app.css".to_owned(),
        sheets.into_values().flatten().collect(),
    );
    match env::var("RELAY_WASM").as_deref() {
        Ok("skip") => {}
        _ if has_target()? => files.extend(bundle(&root, &out, is_release)?),
        Ok("require") => {
            return Err(format!("the target is missing; run: rustup target add {TARGET}").into());
        }
        _ => println!(
            "cargo::warning=Without the WASM target, `relay web` shows only a plain list. For the whole desktop, run `rustup target add {TARGET}` and install again."
        ),
    }
    embed(&files, &out, is_release)
}

/// The oldest C library that the binary has to run on: `RELAY_MAX_GLIBC`, or else this machine's.
fn oldest_glibc() -> Option<(u32, u32)> {
    println!("cargo::rerun-if-env-changed=RELAY_MAX_GLIBC");
    let version = env::var("RELAY_MAX_GLIBC").ok().or_else(|| {
        let answer = Command::new("getconf").arg("GNU_LIBC_VERSION").output();
        String::from_utf8(answer.ok()?.stdout)
            .ok()
            .filter(|_| env::var("HOST") == env::var("TARGET"))
    })?;
    let mut numbers = version.trim().trim_start_matches("glibc ").split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}

fn read_folder(folder: &Path, prefix: &str) -> Result<Files> {
    let mut files = Files::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            files.extend(read_folder(&entry.path(), &format!("{name}/"))?);
        } else if !entry.file_name().to_string_lossy().starts_with('.') {
            files.insert(name, fs::read(entry.path())?);
        }
    }
    Ok(files)
}

fn has_target() -> Result<bool> {
    let answer = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?;
    let folder = String::from_utf8(answer.stdout)?;
    // A folder that is missing counts as changed, so adding the target is noticed.
    println!("cargo::rerun-if-changed={}", folder.trim());
    Ok(Path::new(folder.trim()).is_dir())
}

fn bundle(root: &Path, out: &Path, is_release: bool) -> Result<Files> {
    let profile = if is_release { "wasm" } else { "wasm-dev" };
    // The outer build holds the lock on its own target folder. OUT_DIR is <profile>/build/<crate>/out.
    let default_folder = out.ancestors().nth(3).unwrap_or(out).join("browser");
    let folder = env::var_os("RELAY_WASM_TARGET_DIR").map_or(default_folder, PathBuf::from);
    let built = Command::new(env::var("CARGO")?)
        .args([
            "rustc",
            "--package",
            "app",
            "--lib",
            "--crate-type",
            "cdylib",
            "--features",
            "hydrate",
            "--locked",
        ])
        .args(["--target", TARGET, "--profile", profile, "--target-dir"])
        .arg(&folder)
        .current_dir(root)
        // These are meant for the native build, or for clippy.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("RUSTC_BOOTSTRAP")
        .status()?;
    if !built.success() {
        return Err("the browser bundle did not build".into());
    }
    let glue = out.join("glue");
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(folder.join(TARGET).join(profile).join("app.wasm"))
        .web(true)?
        .typescript(false)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(&glue)?;
    read_folder(&glue, "")
}

fn embed(files: &Files, out: &Path, is_release: bool) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let mut table = format!("Assets {{ hash: \"{:016x}\", files: &[\n", hasher.finish());
    for (index, (path, bytes)) in files.iter().enumerate() {
        // A debug build's bundle would take long to compress.
        let is_gzipped = path.ends_with(".js")
            || path.ends_with(".css")
            || (is_release && path.ends_with(".wasm"));
        let file = out.join(index.to_string());
        if is_gzipped {
            let mut encoder = GzEncoder::new(fs::File::create(&file)?, Compression::best());
            encoder.write_all(bytes)?;
            encoder.finish()?;
        } else {
            fs::write(&file, bytes)?;
        }
        table += &format!(
            "Asset {{ path: {path:?}, bytes: include_bytes!({file:?}), is_gzipped: {is_gzipped} }},\n"
        );
    }
    Ok(fs::write(out.join("assets.rs"), table + "] }")?)
}
