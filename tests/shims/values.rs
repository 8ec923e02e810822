//! Flags, enumerations and versions.

use clbind_opencl::safe::*;
use clbind_opencl::sys;

#[test]
fn flags_print_their_names_and_keep_unknown_bits() {
    let known = MemFlags::READ_ONLY | MemFlags::HOST_NO_ACCESS;
    assert_eq!(known.to_string(), "READ_ONLY | HOST_NO_ACCESS");
    assert_eq!(known.as_raw(), sys::CL_MEM_READ_ONLY | sys::CL_MEM_HOST_NO_ACCESS);

    let mixed = known | MemFlags::from_raw(1 << 60);
    assert_eq!(format!("{mixed:?}"), "READ_ONLY | HOST_NO_ACCESS | 0x1000000000000000");
    assert_eq!(mixed.without(known).as_raw(), 1 << 60);
    assert!(mixed.contains(known) && !known.contains(mixed));
    assert_eq!(mixed & MemFlags::WRITE_ONLY, MemFlags::empty());
    assert_eq!(MemFlags::default().to_string(), "0x0");
    assert_eq!(DeviceType::ALL.to_string(), "ALL");
}

#[test]
fn enumerations_print_their_names_and_keep_unknown_values() {
    assert_eq!(ChannelOrder::from_raw(sys::CL_RGBA).to_string(), "RGBA");
    assert_eq!(ChannelOrder::from_raw(77).to_string(), "77");
    assert_eq!(ErrorCode::from_raw(-5).to_string(), "OUT_OF_RESOURCES");
    assert_eq!(ErrorCode::from_raw(-9999).as_raw(), -9999);
    assert!(matches!(BuildStatus::from_raw(sys::CL_BUILD_ERROR), BuildStatus::ERROR));
}

#[test]
fn versions_are_packed_and_ordered_as_in_c() {
    let version = Version::new(3, 1, 12);
    assert_eq!(version.as_raw(), sys::CL_MAKE_VERSION(3, 1, 12));
    assert_eq!(version.to_string(), "3.1.12");
    assert!(Version::new(2, 200, 0) < version);
}
