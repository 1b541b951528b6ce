(function_declaration name: (_) @name) @function
(method_declaration name: (_) @name) @function
(type_spec name: (_) @name) @type
(source_file (const_declaration (const_spec name: (_) @name) @value))
(source_file (var_declaration (var_spec name: (_) @name) @value))

[(if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (select_statement)] @branch
