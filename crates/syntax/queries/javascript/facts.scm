(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(pair key: (property_identifier) @name value: [(arrow_function) (function_expression)]) @function
(class_declaration name: (_) @name) @type
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name) @value))

[(if_statement) (for_statement) (for_in_statement) (while_statement) (do_statement) (switch_statement) (catch_clause) (ternary_expression)] @branch

(if_statement
  condition: (parenthesized_expression
    (unary_expression argument: (member_expression object: (member_expression) @_read property: (_) @env)))
  consequence: [(throw_statement) (statement_block (throw_statement))]
  (#eq? @_read "process.env")) @check
