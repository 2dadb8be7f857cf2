//! The text of a PDF.

use std::panic;

use sereno_protocol::{Failure, Result};

use crate::messages::ReadError;

/// With fewer, the PDF counts as scanned. A scan may still contain page numbers or a scanner's stamp.
const FEWEST_LETTERS_A_PAGE: usize = 20;

/// A panic in the PDF library is caught, but its time, memory and stack are not bounded.
pub(crate) fn text(bytes: &[u8]) -> Result<String> {
    let read = || {
        let pages = pdf_extract::Document::load_mem(bytes)?.get_pages().len();
        pdf_extract::extract_text_from_mem(bytes).map(|text| (pages, text))
    };
    let (pages, text) = match panic::catch_unwind(read) {
        Ok(Ok(read)) if read.0 > 0 => read,
        Ok(Err(error)) => {
            return Err(Failure::from(ReadError::PdfUnreadable { cause: error.to_string() }).caused_by(error));
        }
        _ => return Err(ReadError::PdfDamaged.into()),
    };
    if text.chars().filter(|c| c.is_alphabetic()).count() < FEWEST_LETTERS_A_PAGE * pages {
        return Err(ReadError::PdfScanned.into());
    }
    let text = text.replace(|c: char| c.is_control() && !c.is_whitespace(), "");
    Ok(pattern!(r"[ \t]*\n(\s*\n)+").replace_all(text.trim(), "\n\n").into_owned() + "\n")
}
