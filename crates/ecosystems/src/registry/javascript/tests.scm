; Such as `it.skip.each(rows)("name", body)`.
((call_expression function: (_) @callee arguments: (arguments . (_) @name)) @test
  (#match? @callee "^(x?it|x?test|fit|t\\.test)(\\s*\\.(it|test|only|concurrent|sequential|serial|skip|todo|fails|failing|fixme))*(\\s*\\.(each|for|skipIf|runIf)\\s*[(<`](?s).*)?$"))
((call_expression function: (_) @callee arguments: (arguments . (_) @name)) @suite
  (#match? @callee "^([xf]?describe|suite|test\\.(describe|suite))(\\s*\\.(only|concurrent|sequential|shuffle|serial|parallel|skip|todo|fixme))*(\\s*\\.(each|for|skipIf|runIf)\\s*[(<`](?s).*)?$"))

((member_expression object: (_) @chain property: (_) @table)
  (#any-of? @table "each" "for")
  (#match? @chain "^([xf]?(it|test|describe)|suite)\\b"))
; Only where it is called: `const maybe = slow ? it : it.skip` skips nothing by itself.
([(call_expression function: (member_expression object: (_) @chain property: (_) @skip))
  (member_expression object: (member_expression object: (_) @chain property: (_) @skip))]
  (#any-of? @skip "skip" "todo" "fails" "failing" "fixme" "skipIf" "runIf")
  (#match? @chain "^(f?(it|test|describe)|suite)\\b"))
((identifier) @skip (#any-of? @skip "xit" "xtest" "xdescribe"))

; `test("name", { skip: isWindows }, body)`
((call_expression function: (_) @callee arguments: (arguments (object (_) @skip)))
  (#match? @callee "^(it|test|describe|suite|t\\.test)(\\.only|\\.concurrent)?$")
  (#match? @skip "^(skip|todo|fails)\\s*(:|$)")
  (#not-match? @skip ":\\s*false$"))
((call_expression function: (_) @skip.test) (#match? @skip.test "^((t|ctx|context|this)\\.(skip|todo)|skip)$"))

(if_statement consequence: (_) @conditional)
(else_clause) @conditional

((string_fragment) @known (#any-of? @known "node:test" "vitest" "@jest/globals"))
