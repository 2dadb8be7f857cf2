fn found(spec: &str) -> Vec<String> {
    sereno_plan::requirements(spec).into_iter().map(|one| format!("{}={}", one.id, one.text)).collect()
}

#[test]
fn a_requirement_may_start_a_heading_an_item_a_row_or_a_paragraph() {
    let spec = "# Spec\n\n### RF-1: Guardar\n\nCUANDO escribe, guarda.\n\n#### Criterios\n- Persiste\n\n### Otros\n\n\
        - **FR-002**: Search\n  - ignores accents\n- NFR-3 Fast\n- Unrelated\n\n\
        | Id | Text | Rank |\n|---|---|---|\n| R4 | Export | must |\n\n\
        **RF-5 — Borrar** Pide confirmación.\n\n- Se puede deshacer\n\nRF-6. Imprimir\n\n## Fuera\n\nNada.\n";
    let expected = [
        "RF-1=Guardar\n\nCUANDO escribe, guarda.\n\n#### Criterios\n- Persiste",
        "FR-002=Search\n- ignores accents",
        "NFR-3=Fast",
        "R4=Export | must",
        "RF-5=**Borrar** Pide confirmación.\n\n- Se puede deshacer",
        "RF-6=Imprimir",
    ];
    assert_eq!(found(spec), expected);
}

#[test]
fn mentions_code_and_summaries_define_nothing() {
    let spec = "| RF-1 | Save |\n\nR2 stores the files, as\nRF-9 demands.\n\n```\nRF-8: code\n```\n\n- UTF-8: always\n- RF-1: Save every note\n";
    assert_eq!(found(spec), ["RF-1=Save every note"]);
}

#[test]
fn kiros_requirements_have_the_ids_that_its_tasks_are_given() {
    assert_eq!(found("### Requirement 2: Search\r\n1. WHEN asked\r\n"), ["2=Search\n1. WHEN asked"]);
}
