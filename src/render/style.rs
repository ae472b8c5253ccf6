//! The styles of text on a terminal. None carries meaning that the words don't.

use anstyle::AnsiColor;
pub(super) use anstyle::Style;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const UNSETTLED: Style = AnsiColor::Yellow.on_default().bold();
pub const PRESSED: Style = AnsiColor::Cyan.on_default().bold();
