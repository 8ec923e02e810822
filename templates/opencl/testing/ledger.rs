//! Counts the references that a program holds to each object.

use std::collections::HashMap;
use std::slice;

use super::*;

/// An object or an allocation that has not been released.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiveObject {
    /// The C type, such as `cl_mem`. For shared memory it is `Svm` or `Usm`.
    pub kind: &'static str,
    /// The value of the raw handle.
    pub address: usize,
    /// How many references the program holds. Those that the driver holds are not counted.
    pub references: usize,
    /// The command that gave the program its first reference.
    pub created_by: &'static str,
}

impl fmt::Debug for LiveObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, address, references, created_by } = self;
        write!(f, "{kind} {address:#x} from {created_by}, references: {references}")
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    by_address: HashMap<usize, Entry>,
    next_number: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Older objects have lower numbers.
    number: u64,
    object: LiveObject,
}

impl Ledger {
    /// Oldest first.
    pub(super) fn objects(&self) -> Vec<LiveObject> {
        let mut entries: Vec<_> = self.by_address.values().collect();
        entries.sort_by_key(|entry| entry.number);
        entries.into_iter().map(|entry| entry.object).collect()
    }

    /// Takes off the references that a call is about to release, and gives their entries.
    pub(super) unsafe fn before(&mut self, request: Request<'_>) -> Vec<Entry> {
        let mut released = Vec::new();
        for (role, argument) in request.roles() {
            // SAFETY: a list has as many elements as its count says.
            let list = || unsafe { handles(argument, request.argument(Role::Count)) };
            match role {
                Role::Released => released.extend(self.release(argument as usize)),
                Role::ReleasedList => {
                    released.extend(list().iter().filter_map(|&address| self.release(address)));
                }
                // Nulls will show where the new objects end, since the caller has not asked.
                Role::NewList(_) if request.pointer::<u32>(Role::Written).is_none() => {
                    let count = request.argument(Role::Count).filter(|_| argument != 0);
                    for index in 0..count.unwrap_or(0) as usize {
                        // SAFETY: the caller has given room for this many handles.
                        unsafe { (argument as *mut usize).add(index).write(0) };
                    }
                }
                _ => {}
            }
        }
        released
    }

    /// Gives back what [`Self::before`] took off, for a call that has failed.
    pub(super) fn restore(&mut self, released: Vec<Entry>) {
        for entry in released {
            self.add_reference(entry);
        }
    }

    /// Adds the references that a successful call has given.
    pub(super) unsafe fn after(&mut self, request: Request<'_>, result: u64) {
        let command = request.command;
        if let Role::New(kind) = command.result {
            self.add(kind, &[result as usize], command);
        }
        for (role, argument) in request.roles() {
            let address = argument as usize;
            match role {
                // SAFETY: the command has written one handle there, unless it is null.
                Role::New(kind) => self.add(kind, unsafe { handles(argument, Some(1)) }, command),
                // SAFETY: the command has written that many handles, or `before` has written nulls.
                Role::NewList(kind) => unsafe {
                    let written = request.pointer::<u32>(Role::Written).map(|it| it.read().into());
                    let count = request.argument(Role::Count).into_iter().chain(written).min();
                    self.add(kind, handles(argument, count), command);
                },
                Role::Retained(kind) => self.add(kind, &[address], command),
                Role::RetainedIfMade => {
                    self.by_address.entry(address).and_modify(|it| it.object.references += 1);
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, kind: &'static str, addresses: &[usize], command: &Command) {
        for &address in addresses.iter().filter(|&&address| address != 0) {
            let object = LiveObject { kind, address, references: 1, created_by: command.name };
            self.add_reference(Entry { number: self.next_number, object });
            self.next_number += 1;
        }
    }

    /// `entry` describes the object if it is not listed yet.
    fn add_reference(&mut self, mut entry: Entry) {
        entry.object.references = 0;
        self.by_address.entry(entry.object.address).or_insert(entry).object.references += 1;
    }

    /// An object that was made past the harness is not listed, and gives `None`.
    fn release(&mut self, address: usize) -> Option<Entry> {
        let entry = self.by_address.get_mut(&address)?;
        entry.object.references -= 1;
        match entry.object.references {
            0 => self.by_address.remove(&address),
            _ => Some(*entry),
        }
    }
}

/// The `count` handles at the address `list`, or none if that is null.
unsafe fn handles<'a>(list: u64, count: Option<u64>) -> &'a [usize] {
    match count.filter(|_| list != 0) {
        // SAFETY: as the caller promises.
        Some(count) => unsafe { slice::from_raw_parts(list as *const usize, count as usize) },
        None => &[],
    }
}
