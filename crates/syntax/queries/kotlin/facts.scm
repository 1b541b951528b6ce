(function_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @type
(object_declaration name: (_) @name) @type

[(if_expression) (when_expression) (for_statement) (while_statement) (do_while_statement) (catch_block)] @branch
