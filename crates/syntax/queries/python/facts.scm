(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @type
(module (expression_statement (assignment left: (identifier) @name) @value))

[(if_statement) (elif_clause) (for_statement) (while_statement) (except_clause) (match_statement) (conditional_expression)] @branch

(subscript value: (attribute) @_read subscript: (string) @env (#eq? @_read "os.environ"))
