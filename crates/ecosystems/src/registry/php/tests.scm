(class_declaration) @suite

((method_declaration name: (_) @name) @test (#match? @name "^test"))
((method_declaration (attribute_list (_ (attribute . (_) @mark))) name: (_) @name) @test (#match? @mark "\\bTest$"))

((class_declaration (attribute_list (_ (attribute . (_) @skip)))) (#match? @skip "\\bRequires"))
((method_declaration (attribute_list (_ (attribute . (_) @skip.test)))) (#match? @skip.test "\\bRequires"))
([(member_call_expression name: (_) @skip.test) (scoped_call_expression name: (_) @skip.test)]
  (#match? @skip.test "^markTest(Skipped|Incomplete)$"))
