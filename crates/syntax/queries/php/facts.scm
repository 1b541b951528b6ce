(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(trait_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type

[(if_statement) (else_if_clause) (for_statement) (foreach_statement) (while_statement) (do_statement) (switch_statement) (match_expression) (catch_clause) (conditional_expression)] @branch
