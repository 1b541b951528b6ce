(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(struct_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type

[(if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement) (switch_statement) (switch_expression) (catch_clause) (conditional_expression)] @branch
