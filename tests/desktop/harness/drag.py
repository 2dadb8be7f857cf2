"""A small window from which the file in argv[1] can be dragged, as from a file manager."""

import pathlib
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk

window = Gtk.Window(type=Gtk.WindowType.POPUP, title="drag source")
window.set_default_size(100, 100)
window.move(1500, 0)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", lambda _w, _c, data, *_: data.set_uris([pathlib.Path(sys.argv[1]).as_uri()]))
window.connect("drag-end", Gtk.main_quit)
window.show_all()
Gtk.main()
