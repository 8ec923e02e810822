//! The head of the `testing` module: the imports that all its parts share.

use std::ffi::{c_char, c_void, CStr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, ptr};

use super::loader::Api;
use super::safe::{ErrorCode, OpenCl, Result, Version};
use super::sys;
