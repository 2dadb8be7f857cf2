use sereno_plan::{read_text, requirements};

use crate::plan;

fn with_field(name: &str, value: &str) -> String {
    format!(r#"{{"features": [{{"name": "a", "{name}": {value}}}]}}"#)
}

#[test]
fn a_document_of_too_many_parts_is_refused_with_the_limit() {
    let cases = [
        (with_field("data", &format!("[{}0]", "[0],".repeat(125_000))), "250,000 JSON values"),
        (with_field("dependsOn", &format!("\"{}\"", "1,".repeat(250_000))), "250,000 JSON values"),
        (with_field("data", &("[".repeat(30) + &"]".repeat(30))), "20 levels"),
        (format!("# Tasks\n- [ ] a{}b", "\n".repeat(500_000)), "500,000 lines"),
        (format!("# PRD\n{}", "*a".repeat(3_000_000)), "3,000,000 punctuation marks"),
        (format!("# Tasks\n- [ ] T001 a\n  Covers: {}", "1-500 ".repeat(501)), "250,000 cited"),
    ];
    for (text, limit) in cases {
        let refusal = read_text("plan", &text).map(drop).unwrap_err();
        assert!(refusal.message.english().contains(limit), "{limit}: {refusal}");
    }
}

#[test]
fn the_most_features_fit_with_their_steps_and_commas_in_prose_count_for_nothing() {
    let feature = format!(r#"{{"name": "a", "description": "{}", "steps": {:?}}}"#, "b, ".repeat(60), ["c"; 30]);
    assert_eq!(plan(&format!("[{}]", vec![feature; 5000].join(","))).features.len(), 5000);
}

#[test]
fn what_is_read_stays_in_proportion_to_the_text() {
    let under_a_long_heading = format!("# Tasks\n## {}\n{}", "word ".repeat(20_000), "- [ ] a\n".repeat(100));
    assert!(plan(&under_a_long_heading).to_feature_list().len() < 2 * under_a_long_heading.len());

    let nested: String = (0..500).map(|depth| format!("{}- RF-{depth}: a\n", " ".repeat(depth))).collect();
    assert!(requirements(&nested).iter().map(|found| found.text.len()).sum::<usize>() < 15 * nested.len());

    let unknown = (1000..9000).map(|id| id.to_string()).collect::<Vec<_>>().join(",");
    assert_eq!(plan(&with_field("dependencies", &format!("[{unknown}]"))).problems().len(), 200);
}
