//! Compresses text in memory and into a file, with no `unsafe`.

#![forbid(unsafe_code)]

use std::ffi::CString;

use safe_zlib::safe::Library;
use safe_zlib::sys::Z_BEST_COMPRESSION;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let zlib = Library::load()?;
    let text = "to and fro, ".repeat(100).into_bytes();

    let mut packed = vec![0; zlib.compress_bound(text.len().try_into()?).try_into()?];
    let length = zlib.compress2(&mut packed, &text, Z_BEST_COMPRESSION)?;
    packed.truncate(length);
    let mut unpacked = vec![0; text.len()];
    let length = zlib.uncompress(&mut unpacked, &packed)?;
    assert!(packed.len() < text.len() && unpacked == text);
    println!("{length} bytes came back from memory");

    let error = zlib.uncompress(&mut unpacked[..10], &packed).unwrap_err();
    println!("{error}");

    let file_name = std::env::temp_dir().join(format!("safe-zlib-{}.gz", std::process::id()));
    let path = CString::new(file_name.as_os_str().as_encoded_bytes())?;
    let mut file = zlib.gzopen(&path, c"wb")?;
    file.write(&text)?;
    file.close()?;

    // This one is closed when it is dropped.
    let mut file = zlib.gzopen(&path, c"rb")?;
    let mut read = [0; 2000];
    let length = file.read(&mut read)?;
    assert!(file.eof() && read[..length] == text);
    println!("{length} bytes came back from a file");
    Ok(std::fs::remove_file(file_name)?)
}
