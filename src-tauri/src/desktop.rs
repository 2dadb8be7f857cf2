//! What the user's desktop can do. Only on Linux does that vary.

use std::path::Path;

/// Whether a panel is there to show a tray icon. Creating the icon succeeds without one.
pub fn has_tray_host() -> bool {
    #[cfg(target_os = "linux")]
    return linux::has_status_notifier_host().unwrap_or(false) || linux::has_xembed_tray().unwrap_or(false);
    #[cfg(not(target_os = "linux"))]
    true
}

/// Whether a notification's body is read as markup. If the daemon does not say, it may be.
pub fn notifications_read_markup() -> bool {
    #[cfg(target_os = "linux")]
    return linux::notification_capabilities().map_or(true, |all| all.iter().any(|one| one == "body-markup"));
    #[cfg(not(target_os = "linux"))]
    false
}

/// WebKitGTK's DMA-BUF renderer can leave the window blank on NVIDIA's driver. With no graphics device it emulates one,
/// which is slower and heavier than software rendering. The user's own setting takes precedence.
pub fn needs_plain_renderer(root: &Path, user_has_chosen: bool) -> bool {
    let has = |path| root.join(path).exists();
    cfg!(target_os = "linux") && !user_has_chosen && (has("sys/module/nvidia") || !has("dev/dri"))
}

#[cfg(target_os = "linux")]
mod linux {
    use std::error::Error;
    use std::time::Duration;

    use x11rb::protocol::xproto::ConnectionExt;
    use zbus::blocking::{Proxy, connection};

    fn proxy(name: &'static str, path: &'static str) -> zbus::Result<Proxy<'static>> {
        let bus = connection::Builder::session()?.method_timeout(Duration::from_secs(2)).build()?;
        Proxy::new(&bus, name, path, name)
    }

    pub fn has_status_notifier_host() -> zbus::Result<bool> {
        proxy("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher")?.get_property("IsStatusNotifierHostRegistered")
    }

    /// The older kind of tray, which the indicator library falls back to.
    pub fn has_xembed_tray() -> Result<bool, Box<dyn Error>> {
        let (display, screen) = x11rb::connect(None)?;
        let selection = display.intern_atom(false, format!("_NET_SYSTEM_TRAY_S{screen}").as_bytes())?.reply()?.atom;
        Ok(display.get_selection_owner(selection)?.reply()?.owner != x11rb::NONE)
    }

    pub fn notification_capabilities() -> zbus::Result<Vec<String>> {
        proxy("org.freedesktop.Notifications", "/org/freedesktop/Notifications")?.call("GetCapabilities", &())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn the_renderer_is_changed_only_on_nvidia_or_with_no_gpu_and_only_if_the_user_has_not_chosen() {
        let root = tempfile::tempdir().unwrap();
        let add = |path| std::fs::create_dir_all(root.path().join(path)).unwrap();
        assert!(super::needs_plain_renderer(root.path(), false));
        add("dev/dri");
        add("sys/module/nouveau");
        assert!(!super::needs_plain_renderer(root.path(), false));
        add("sys/module/nvidia");
        assert!(super::needs_plain_renderer(root.path(), false));
        assert!(!super::needs_plain_renderer(root.path(), true));
    }
}
