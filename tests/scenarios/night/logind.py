"""Plays logind's Inhibit. Each lock is a file in the current folder for as long as its holder keeps it."""

import os

from gi.repository import Gio, GLib

INTERFACE = """<node><interface name="org.freedesktop.login1.Manager"><method name="Inhibit">
<arg type="s"/><arg type="s"/><arg type="s"/><arg type="s"/><arg type="h" direction="out"/>
</method></interface></node>"""


def inhibit(_bus, _sender, _path, _interface, _method, arguments, call):
    ours, theirs = os.pipe()
    lock = f"inhibits-{arguments[0]}"
    open(lock, "w").close()
    GLib.io_add_watch(ours, GLib.IO_HUP, lambda *_: os.remove(lock))
    call.return_value_with_unix_fd_list(GLib.Variant("(h)", (0,)), Gio.UnixFDList.new_from_array([theirs]))


bus = Gio.bus_get_sync(Gio.BusType.SYSTEM)
bus.register_object("/org/freedesktop/login1", Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], inhibit)
Gio.bus_own_name_on_connection(bus, "org.freedesktop.login1", 0, lambda *_: open("logind", "w").close())
GLib.MainLoop().run()
