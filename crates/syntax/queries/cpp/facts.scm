(function_definition declarator: (reference_declarator (function_declarator declarator: (_) @name))) @function
(class_specifier name: (_) @name body: (_)) @type

[(for_range_loop) (catch_clause)] @branch
