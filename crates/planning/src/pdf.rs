//! Reading a file that may be a PDF, without risk to the executor.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use sereno_execution::{Cancel, Exit, run_outside};
use sereno_plan::Document;
use sereno_protocol::{ErrorCode, Failure, OrFail, Result};

use crate::messages::{PlanningError, PlanningMessage};

const PDF_TIME: Duration = Duration::from_secs(60);
/// 1 GB of memory, on systems that can set such a limit.
const PDF_TRIAL: &str = r#"ulimit -c 0; ulimit -v 1000000; exec "$SERENO" inspect --trial -- "$PDF""#;

pub(crate) fn read_file(path: &Path) -> Result<Document> {
    if is_pdf(path) {
        try_pdf(&std::path::absolute(path).or_fail(ErrorCode::Io, PlanningMessage::FindPdf)?.to_string_lossy())?;
    }
    sereno_plan::read_file(path)
}

fn is_pdf(path: &Path) -> bool {
    let mut start = [0; 5];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"%PDF-"
}

/// Reads the PDF in a separate process first. A PDF can make its reader overflow the stack or exhaust memory, which
/// would end the executor and every run in it.
fn try_pdf(path: &str) -> Result<()> {
    let sereno = std::env::current_exe().or_fail(ErrorCode::Io, PlanningMessage::FindProgram)?;
    let env = [
        ("PATH", std::env::var("PATH").unwrap_or_default()),
        ("SERENO", sereno.display().to_string()),
        ("PDF", path.to_owned()),
    ];
    let env = BTreeMap::from(env.map(|(name, value)| (name.to_owned(), value)));
    match run_outside(PDF_TRIAL, &std::env::temp_dir(), &env, PDF_TIME, &Cancel::new(), &mut |_, _| {})?.exit {
        Exit::Code(0 | 1) => Ok(()),
        _ => Err(Failure::from(PlanningError::PdfUnreadable).at(path)),
    }
}
