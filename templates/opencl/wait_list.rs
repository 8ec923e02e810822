//! Wait lists, and other lists of handles.

use super::*;
use std::mem::MaybeUninit;

/// How many elements a list may have and still be on the stack.
const SHORT: usize = 16;

/// A list that is filled once, and allocates only if it is long.
struct ShortList<T> {
    len: usize,
    short: [MaybeUninit<T>; SHORT],
    long: Vec<T>,
}

impl<T: Copy> ShortList<T> {
    #[inline]
    fn new() -> Self {
        Self { len: 0, short: [MaybeUninit::uninit(); SHORT], long: Vec::new() }
    }

    #[inline]
    fn push(&mut self, element: T) {
        if let Some(slot) = self.short.get_mut(self.len) {
            slot.write(element);
        } else {
            if self.long.is_empty() {
                self.long = self.as_slice().to_vec();
            }
            self.long.push(element);
        }
        self.len += 1;
    }

    #[inline]
    fn as_slice(&self) -> &[T] {
        match self.short.get(..self.len) {
            // SAFETY: `push` has written the first `len` slots.
            Some(short) => unsafe { slice::from_raw_parts(short.as_ptr().cast(), short.len()) },
            None => &self.long,
        }
    }
}

/// Borrowed events, which a reference to this passes as a command's wait list.
///
/// It comes from [`AsWaitList::as_wait_list`], or from collecting an iterator over `&Event`. Up to
/// 16 events take no allocation.
pub struct WaitList<'a>(ShortList<&'a Event>);

impl<'a> FromIterator<&'a Event> for WaitList<'a> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = &'a Event>>(events: I) -> Self {
        let mut list = ShortList::new();
        events.into_iter().for_each(|event| list.push(event));
        Self(list)
    }
}

impl<'a> Deref for WaitList<'a> {
    type Target = [&'a Event];

    #[inline]
    fn deref(&self) -> &[&'a Event] {
        self.0.as_slice()
    }
}

impl fmt::Debug for WaitList<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

/// Lets a `Vec<Event>`, an `Option<Event>` or any other collection of events be a wait list, as in
/// `queue.marker(&events.as_wait_list())`.
pub trait AsWaitList {
    /// Borrows each of the events.
    fn as_wait_list(&self) -> WaitList<'_>;
}

impl<C: ?Sized> AsWaitList for C
where
    for<'a> &'a C: IntoIterator<Item = &'a Event>,
{
    #[inline]
    fn as_wait_list(&self) -> WaitList<'_> {
        self.into_iter().collect()
    }
}

/// The raw handles of a list of objects. It must live until the command has been called.
pub(super) struct Handles<C> {
    list: ShortList<*mut C>,
    /// A user event that takes the place of failed events, and fails when it is dropped.
    #[cfg(all(selected = "clCreateUserEvent", selected = "clSetUserEventStatus"))]
    stand_in: ManuallyDrop<Option<UserEvent>>,
}

// Every enqueued command drops a list, so the usual case must be small enough to be inlined.
#[cfg(all(selected = "clCreateUserEvent", selected = "clSetUserEventStatus"))]
impl<C> Drop for Handles<C> {
    #[inline]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn drop_rare<T>(value: T) {
            drop(value);
        }
        if let Some(stand_in) = self.stand_in.take() {
            drop_rare(stand_in);
        }
    }
}

impl<C> Handles<C> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.list.len
    }

    #[inline]
    pub(super) fn count(&self) -> u32 {
        self.list.len as u32
    }

    #[inline]
    pub(super) fn as_ptr(&self) -> *const *mut C {
        list_pointer(self.list.as_slice())
    }

    /// The raw handle that a command is to wait for in place of `event`.
    #[inline]
    fn wait_for(&mut self, event: &Event) -> Result<sys::cl_event> {
        let family = event.handle.family();
        // Behind an event that has failed already, PoCL 3 never ends a command and PoCL 7 runs it.
        #[cfg(all(selected = "clCreateUserEvent", selected = "clSetUserEventStatus"))]
        #[cfg(selected = "CL_EVENT_CONTEXT")]
        if family.unset_events().has_any_failed()
            && event.handle.driver().support().is_pocl()
            && event.command_execution_status()?.0 < 0
        {
            let stand_in = match self.stand_in.take() {
                Some(stand_in) => stand_in,
                None => event.context()?.create_user_event()?,
            };
            return Ok(self.stand_in.insert(stand_in).as_raw());
        }
        family.unset_events().note_waited_for(event);
        Ok(event.as_raw())
    }
}

impl Call {
    /// The raw handles. A list of events for a call within a context is taken for its wait list.
    #[inline]
    pub(super) fn objects<O: Object>(self, objects: &[&O]) -> Result<Handles<O::Target>> {
        self.count::<u32>(objects.len())?;
        let mut handles = Handles {
            list: ShortList::new(),
            #[cfg(all(selected = "clCreateUserEvent", selected = "clSetUserEventStatus"))]
            stand_in: ManuallyDrop::new(None),
        };
        for object in objects {
            self.object(*object)?;
            // The receiver may have no context, and the objects must still agree with each other.
            objects[0].handle().begin(self.command()).object(*object)?;
        }
        for object in objects {
            let raw = match object.as_event().filter(|_| self.is_within_context()) {
                Some(event) => handles.wait_for(event)?.cast(),
                None => object.handle().raw(),
            };
            handles.list.push(raw);
        }
        if self.is_within_context() {
            objects.iter().filter_map(|object| object.as_event()).for_each(Event::watch_if_needed);
        }
        Ok(handles)
    }
}
