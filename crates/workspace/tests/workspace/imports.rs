use apex_workspace::testing::TestRepo;

#[test]
fn imports_lead_to_the_files_that_each_language_means() {
    let cases = [
        ("src/cli/run.rs", "use crate::{db::Pool, std_like};", "src/db.rs"),
        ("app/web/views.py", "import json\nfrom ..db import pool", "app/db/pool.py"),
        ("web/src/page.ts", "import { a } from './lib/util.js';", "web/src/lib/util.ts"),
        ("web/src/form.ts", "import { a } from '@/lib/util';", "web/src/lib/util.ts"),
        ("cmd/main.go", "package main\nimport \"example.com/shop/store\"\n", "store"),
        ("jvm/shop/ui/Cart.java", "import shop.db.Pool;", "jvm/shop/db/Pool.java"),
        ("php/app/Http/Home.php", "<?php use App\\Models\\User;", "php/app/Models/User.php"),
    ];
    let repo = TestRepo::new();
    repo.write("go.mod", "module example.com/shop\n")
        .write("store/a.go", "")
        .write("app/__init__.py", "")
        .write("app/json.py", "");
    for (file, text, target) in cases {
        repo.write(file, text);
        if target.contains('.') {
            repo.write(target, "");
        }
    }
    let view = repo.open();
    for (file, _, target) in cases {
        let imports = &view.sources().unwrap().get(file).unwrap().outline.imports;
        assert_eq!(
            imports.iter().filter_map(|import| import.target.as_deref()).collect::<std::collections::BTreeSet<_>>(),
            [target].into(),
            "{file}"
        );
    }
}

#[test]
fn among_many_namesakes_each_importer_gets_the_one_module_that_is_in_no_package() {
    let repo = TestRepo::without_git();
    for app in 0..40 {
        repo.write(&format!("apps/a{app}/__init__.py"), "").write(&format!("apps/a{app}/utils.py"), "import utils\n");
    }
    let view = repo.write("shared/lib/utils.py", "").open();
    let imports = view.sources().unwrap().all().iter().flat_map(|source| &source.outline.imports);
    assert_eq!(Vec::from_iter(imports.map(|import| import.target.as_deref())), [Some("shared/lib/utils.py"); 40]);
}
