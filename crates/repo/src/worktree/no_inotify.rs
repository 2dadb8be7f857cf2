//! Only Linux has inotify. On other systems every scan reads every folder.

use std::io;
use std::path::Path;
use std::sync::Arc;

#[derive(Debug)]
pub(super) enum Inotify {}

impl Inotify {
    pub(super) fn open(_: &Path) -> Option<Self> {
        None
    }

    pub(super) fn has_room(&self, _: usize) -> bool {
        match *self {}
    }

    pub(super) fn add(&mut self, _: &Path, _: bool, _: &Arc<[u8]>) -> io::Result<Option<Arc<[u8]>>> {
        match *self {}
    }

    pub(super) fn read(&mut self, _: &mut dyn FnMut(&[u8])) -> bool {
        match *self {}
    }
}
