(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type

[(if_statement) (for_statement) (enhanced_for_statement) (while_statement) (do_statement) (switch_expression) (catch_clause) (ternary_expression)] @branch
