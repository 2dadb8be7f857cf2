use sereno_execution::{Excerpt, plain_text};

#[test]
fn short_output_is_kept_whole_as_plain_text_however_it_is_split() {
    let bytes = "\x1b[1;31m失敗\x1b[0m\r\n10%\r100%\r\n\x1b]0;title\x07\tend\n".as_bytes();
    for size in 1..bytes.len() {
        let mut excerpt = Excerpt::new(size, bytes.len());
        bytes.chunks(size).for_each(|chunk| excerpt.push(chunk));
        assert_eq!((excerpt.text().as_str(), excerpt.is_cut()), ("失敗\n100%\n\tend\n", false));
    }
}

#[test]
fn long_output_keeps_its_ends_and_says_how_much_is_missing() {
    let mut excerpt = Excerpt::new(7, 7);
    excerpt.push("日本語".repeat(100).as_bytes());
    assert_eq!((excerpt.text().as_str(), excerpt.is_cut()), ("日本\n[886 bytes left out]\n本語", true));
}

#[test]
fn a_terminal_line_keeps_only_its_final_text() {
    assert_eq!(plain_text("\x1b[1;31mFAIL\x1b(B\x1b[m año"), "FAIL año");
    assert_eq!(plain_text("\x1b]0;title\x07 10%\r\x1b[K100%\r"), "100%");
}
