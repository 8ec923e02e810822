fn main() -> Result<(), clbind::Error> {
    clbind::Builder::from_config("clbind.toml")?.build_script("clblast.rs")
}
