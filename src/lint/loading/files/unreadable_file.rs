use crate::base::Finding;
use crate::lint::Context;
use crate::lint::inventory::File;
use crate::rule;
use crate::workspace::ReadFault;

rule! {
    /// A file of the set-up cannot be read as text.
    ///
    /// It is a symbolic link that leads nowhere, is not UTF-8, or is too large. A host skips it or
    /// garbles it, and no other rule can check it. Windows PowerShell's `>` writes UTF-16, which is
    /// a common cause: save the file again as UTF-8.
    UNREADABLE_FILE = "unreadable-file", Error
}

pub fn check(context: &Context<'_>, file: &File, findings: &mut Vec<Finding>) {
    let source = file.source(context.workspace);
    let (message, help) = match source.fault() {
        None => return,
        Some(ReadFault::Missing) => {
            ("this link leads nowhere, so nothing loads".to_owned(), "correct or remove the link")
        }
        Some(fault) => (
            format!("this file {fault}, so it is not checked and may not load"),
            match fault {
                ReadFault::NotUtf8 => "save it as UTF-8",
                ReadFault::TooLarge => "split it",
                _ => "make it a regular file that can be read",
            },
        ),
    };
    findings.push(UNREADABLE_FILE.at(source.span(0..0), message).help(help));
}
