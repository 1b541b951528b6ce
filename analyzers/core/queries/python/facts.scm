(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @type
(module (expression_statement (assignment left: (identifier) @name) @value))

[(if_statement) (elif_clause) (for_statement) (while_statement) (except_clause) (match_statement) (conditional_expression)] @branch

(import_statement name: [(dotted_name) @module (aliased_import name: (_) @module)])
(import_from_statement module_name: (_) @module name: [(dotted_name) @imported (aliased_import name: (_) @imported)])
(import_from_statement module_name: (_) @module (wildcard_import))

(subscript value: (attribute) @_read subscript: (string) @env (#eq? @_read "os.environ"))
