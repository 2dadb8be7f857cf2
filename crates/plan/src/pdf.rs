//! The text of a PDF.

use std::panic;

use sereno_protocol::Result;

use crate::document::refusal;

/// With fewer, the PDF counts as scanned. A scan may still contain page numbers or a scanner's stamp.
const FEWEST_LETTERS_A_PAGE: usize = 20;

/// A panic in the PDF library is caught, but its time, memory and stack are not bounded.
pub(crate) fn text(bytes: &[u8]) -> Result<String> {
    const EXPORT: &str = "export it again without a password, or as .docx or text";
    let read = || {
        let pages = pdf_extract::Document::load_mem(bytes)?.get_pages().len();
        pdf_extract::extract_text_from_mem(bytes).map(|text| (pages, text))
    };
    let (pages, text) = match panic::catch_unwind(read) {
        Ok(Ok(read)) if read.0 > 0 => read,
        Ok(Err(error)) => return Err(refusal(format!("the PDF cannot be read: {error}"), EXPORT)),
        _ => return Err(refusal("the PDF is damaged or locked, or uses a font that cannot be read", EXPORT)),
    };
    if text.chars().filter(|c| c.is_alphabetic()).count() < FEWEST_LETTERS_A_PAGE * pages {
        let message = "the PDF has no text to read: its pages are probably scanned images";
        return Err(refusal(message, "run OCR on it, or use the document that it was made from"));
    }
    let text = text.replace(|c: char| c.is_control() && !c.is_whitespace(), "");
    Ok(pattern!(r"[ \t]*\n(\s*\n)+").replace_all(text.trim(), "\n\n").into_owned() + "\n")
}
