(function_definition declarator: (function_declarator declarator: (_) @name)) @function
(function_definition declarator: (pointer_declarator declarator: (function_declarator declarator: (_) @name))) @function
(struct_specifier name: (_) @name body: (_)) @type
(enum_specifier name: (_) @name body: (_)) @type
(type_definition declarator: (type_identifier) @name) @value
(preproc_def name: (_) @name) @value

[(if_statement) (for_statement) (while_statement) (do_statement) (switch_statement) (conditional_expression)] @branch
