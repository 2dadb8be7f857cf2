//! Only Linux has inotify. On other systems every scan reads every folder.

use std::io;
use std::path::Path;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) enum Inotify {}

impl Inotify {
    pub(crate) fn open(_: &Path) -> Option<Self> {
        None
    }

    pub(crate) fn has_room(&self, _: usize) -> bool {
        match *self {}
    }

    pub(crate) fn add(&mut self, _: &Path, _: bool, _: &Arc<[u8]>) -> io::Result<Option<Arc<[u8]>>> {
        match *self {}
    }

    pub(crate) fn read(&mut self, _: &mut dyn FnMut(&[u8])) -> bool {
        match *self {}
    }
}
