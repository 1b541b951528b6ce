pub struct Facts<'a> {
    pub context: &'a apex_core::context::Catalogue,
}
impl<'a> Facts<'a> {
    pub fn collect(repo: &'a apex_core::repo::Repo) -> apex_core::analyzer::Availability<Self> {
        Ok(Self { context: repo.context()? })
    }
}
