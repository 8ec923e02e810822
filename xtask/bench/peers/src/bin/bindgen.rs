//! `bindgen HEADER OUTPUT`: bindgen with its defaults, as its own command line runs it.

fn main() {
    let [_, header, output] = std::env::args().collect::<Vec<_>>().try_into().unwrap();
    let builder = bindgen::builder().header(header).clang_arg("-DCL_TARGET_OPENCL_VERSION=300");
    builder.generate().unwrap().write_to_file(output).unwrap();
}
