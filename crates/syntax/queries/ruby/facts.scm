(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(assignment left: (constant) @name) @value

[(if) (elsif) (unless) (if_modifier) (unless_modifier) (while) (until) (for) (case) (case_match) (rescue) (conditional)] @branch

(call receiver: (constant) @_env method: (identifier) @_fetch arguments: (argument_list . (string) @env .) !block
  (#eq? @_env "ENV")
  (#eq? @_fetch "fetch"))
