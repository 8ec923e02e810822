//! What the static and the loader style must both get right, seen from the stub.

use std::ptr::{self, null, null_mut};

use clbind_opencl::linked;
use clbind_opencl::loader::Api;
use clbind_opencl::sys::*;
use clbind_tests::stub::{Kind, Misuse, Platform, Stub};

use crate::raw::create;
use crate::session::{Session, open, platforms};

/// A value that fills its whole type and tells its position. The stub must not follow it.
trait Marker {
    /// The value, and what C sees when it casts that to `uint64_t`.
    fn at(position: u64) -> (Self, u64)
    where
        Self: Sized;
}

macro_rules! integer_markers {
    ($($integer:ty),*) => {$(
        impl Marker for $integer {
            fn at(position: u64) -> (Self, u64) {
                let value = (0xF1E2_D3C4_B5A6_9700 + position) as Self;
                (value, value as u64)
            }
        }
    )*};
}
integer_markers!(i32, u32, u64, usize);

impl<T> Marker for *mut T {
    fn at(position: u64) -> (Self, u64) {
        let (address, seen) = usize::at(position);
        (ptr::without_provenance_mut(address), seen)
    }
}

impl<T> Marker for *const T {
    fn at(position: u64) -> (Self, u64) {
        let (pointer, seen) = <*mut T>::at(position);
        (pointer, seen)
    }
}

fn mark<T: Marker>(sent: &mut Vec<u64>) -> T {
    let (value, seen) = T::at(sent.len() as u64);
    sent.push(seen);
    value
}

/// Calls each command with markers, one for each of the words after it. The stub is told to fail,
/// so that it records the arguments and looks no further.
macro_rules! assert_arguments_arrive {
    ($stub:expr, $style:tt, $($command:ident($($parameter:ident)*))*) => {$({
        let (name, mut sent) = (stringify!($command), Vec::new());
        $stub.fail(name, -77);
        $(let $parameter = mark(&mut sent);)*
        assert_eq!(unsafe { assert_arguments_arrive!(@call $style $command($($parameter),*)) }, -77, "{name}");
        assert_eq!($stub.calls_of(name).last().unwrap().arguments(), sent, "{name}");
    })*};
    (@call linked $command:ident $arguments:tt) => { linked::$command $arguments };
    (@call $table:ident $command:ident $arguments:tt) => { $table.$command $arguments };
}

macro_rules! assert_wide_calls_arrive {
    ($stub:expr, $core:tt, $extensions:tt) => {
        assert_arguments_arrive!($stub, $core,
            clGetDeviceIDs(platform kind capacity devices count)
            clSetUserEventStatus(event status)
            clEnqueueReadBufferRect(queue buffer blocking origin host_origin region row slice host_row host_slice host count waits event)
            clEnqueueCopyBufferRect(queue from to from_origin to_origin region from_row from_slice to_row to_slice count waits event)
            clEnqueueNDRangeKernel(queue kernel dimensions offset global local count waits event)
            clEnqueueSVMMigrateMem(queue pointer_count pointers sizes flags count waits event)
            clGetKernelSubGroupInfo(kernel device name input_size input capacity value size)
        );
        assert_arguments_arrive!($stub, $extensions,
            clEnqueueMemFillINTEL(queue target pattern pattern_size size count waits event)
            clCommandCopyBufferKHR(buffer queue properties from to from_offset to_offset size count waits point handle)
        );
    };
}

#[test]
fn arguments_arrive_intact_and_in_order_through_the_loader() {
    let stub = Stub::new();
    let api = &Session::on_stub(&stub).api;
    assert_wide_calls_arrive!(stub, api, api);
}

#[test]
fn arguments_arrive_intact_and_in_order_through_the_declarations() {
    Stub::builder().as_system_library(|stub| {
        let extensions = unsafe { linked::Extensions::for_platform(platforms(&Api::linked())[0]) };
        assert_wide_calls_arrive!(stub, linked, extensions);
    });
}

fn two_platforms() -> [Platform; 2] {
    ["First", "Second"]
        .map(|name| Platform::new(3, 0).named(name).extension("cl_intel_unified_shared_memory"))
}

/// Each platform's pointer allocates in that platform's context, and the other's does not.
fn assert_each_platform_has_its_own(
    stub: &Stub,
    allocator_of: impl Fn(cl_platform_id) -> Option<PFN_clHostMemAllocINTEL>,
) {
    let api = open(stub);
    let [first, second] = platforms(&api)[..] else { panic!("two platforms") };
    let allocate = |table, platform| unsafe {
        let (session, command) = (Session::new(&api, platform), allocator_of(table).unwrap());
        create(|status| command(session.context, null(), 64, 0, status)).is_ok()
    };
    assert!(allocate(first, first) && allocate(second, second));
    stub.assert_no_faults();
    assert!(!allocate(first, second));
    assert_eq!(
        (stub.faults()[0].misuse, stub.faults()[0].kind),
        (Misuse::MixedPlatforms, Kind::Context)
    );
}

#[test]
fn the_loader_has_a_table_for_each_platform() {
    let stub = Stub::with_platforms(two_platforms());
    let api = open(&stub);
    assert!(!api.has("clHostMemAllocINTEL"));
    assert_each_platform_has_its_own(
        &stub,
        |platform| unsafe { api.for_platform(platform) }.clHostMemAllocINTEL,
    );
}

#[test]
fn the_static_style_has_a_table_for_each_platform() {
    Stub::builder().platforms(two_platforms()).as_system_library(|stub| {
        assert_each_platform_has_its_own(
            stub,
            |platform| unsafe { linked::Extensions::for_platform(platform) }.clHostMemAllocINTEL,
        );
    });
}

#[test]
fn the_static_styles_table_reports_a_missing_command() {
    Stub::builder().as_system_library(|stub| {
        stub.unresolve("clMemFreeINTEL");
        let extensions = unsafe { linked::Extensions::for_platform(platforms(&Api::linked())[0]) };
        assert!(extensions.has("clMemBlockingFreeINTEL") && !extensions.has("clMemFreeINTEL"));
        assert_eq!(
            unsafe { extensions.clMemFreeINTEL(null_mut(), null_mut()) },
            CL_INVALID_OPERATION
        );
    });
}
