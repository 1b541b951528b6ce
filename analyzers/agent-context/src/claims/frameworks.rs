//! Claims that the code is built on a well-known framework or library.

use apex_guides::references::Guide;
use apex_model::words::code;
use apex_model::{Evidence, path};

use super::checked::{Checked, Contradiction, Outcome, Said, is_prose, places_of};
use super::tools::{area, is_advice};
use crate::model::Model;
use crate::search::Index;

/// Each job, with the libraries that do it: the name in prose, and the package. A project picks one.
#[rustfmt::skip]
pub const FRAMEWORKS: &[(&str, &[(&str, &str)])] = &[
    ("UI framework", &[("React", "react"), ("Vue", "vue"), ("Svelte", "svelte"), ("Angular", "@angular/core"), ("SolidJS", "solid-js")]),
    ("web framework", &[("Next.js", "next"), ("Nuxt", "nuxt"), ("Remix", "@remix-run/react"), ("Gatsby", "gatsby"), ("SvelteKit", "@sveltejs/kit")]),
    ("server framework", &[("Express.js", "express"), ("Fastify", "fastify"), ("Hono", "hono"), ("Koa", "koa"), ("NestJS", "@nestjs/core")]),
    ("state library", &[("Redux", "redux"), ("Zustand", "zustand"), ("Jotai", "jotai"), ("MobX", "mobx"), ("Recoil", "recoil"), ("Pinia", "pinia"), ("Vuex", "vuex")]),
    ("data fetching library", &[("SWR", "swr"), ("TanStack Query", "@tanstack/react-query"), ("React Query", "@tanstack/react-query"), ("Apollo Client", "@apollo/client")]),
    ("ORM", &[("Prisma", "prisma"), ("Drizzle", "drizzle-orm"), ("TypeORM", "typeorm"), ("Sequelize", "sequelize"), ("Mongoose", "mongoose"), ("Kysely", "kysely")]),
    ("bundler", &[("Webpack", "webpack"), ("Vite", "vite"), ("Parcel", "parcel"), ("Rspack", "@rspack/core"), ("tsup", "tsup"), ("tsdown", "tsdown")]),
    ("styling library", &[("Tailwind", "tailwindcss"), ("styled-components", "styled-components"), ("Chakra UI", "@chakra-ui/react"), ("Material UI", "@mui/material")]),
    ("browser test runner", &[("Cypress", "cypress"), ("Playwright", "@playwright/test"), ("Puppeteer", "puppeteer")]),
    ("validation library", &[("Zod", "zod"), ("Yup", "yup"), ("Joi", "joi"), ("Valibot", "valibot")]),
    ("Python web framework", &[("Django", "django"), ("Flask", "flask"), ("FastAPI", "fastapi")]),
    ("job queue", &[("Sidekiq", "sidekiq"), ("GoodJob", "good_job"), ("Solid Queue", "solid_queue"), ("Delayed Job", "delayed_job"), ("Resque", "resque")]),
    ("Ruby test framework", &[("RSpec", "rspec"), ("Minitest", "minitest")]),
    ("Go web framework", &[("Gin", "github.com/gin-gonic/gin"), ("Fiber", "github.com/gofiber/fiber")]),
    ("mocking library", &[("MockK", "mockk"), ("Mockito", "mockito")]),
    ("dependency injection library", &[("Hilt", "hilt"), ("Koin", "koin"), ("Dagger", "dagger")]),
];

/// The job, and the package.
type Framework = (&'static str, &'static str);

pub fn read<'a>(model: &'a Model<'a>) -> Vec<Said<'a, Framework>> {
    let in_guide = |guide: &'a Guide<'a>| {
        let all = FRAMEWORKS
            .iter()
            .flat_map(|(job, rivals)| rivals.iter().map(move |(name, package)| (*job, *name, *package)));
        all.flat_map(move |(job, name, package)| {
            let words = vec![package.to_owned(), name.to_owned()];
            let places =
                places_of(guide, name).into_iter().filter(|place| is_prose(place.block) && !place.block.is_heading());
            places.map(move |place| Said { words: words.clone(), ..Said::new(guide, place, name) }.with((job, package)))
        })
    };
    model.eager_guides().flat_map(in_guide).collect()
}

pub fn check<'a>(model: &Model, index: &Index, read: &[Said<'a, Framework>]) -> Vec<Checked<'a, Contradiction>> {
    read.iter().map(|said| said.is(outcome(model, index, said))).collect()
}

fn outcome(model: &Model, index: &Index, said: &Said<Framework>) -> Outcome<Contradiction> {
    let ((job, package), area) = (said.detail, area(model, said.guide, &said.place));
    let is_of = |name: &str, package: &str| {
        name == package
            || name.split(['/', '@']).any(|part| part == package || part.starts_with(&format!("{package}-")))
            || name.starts_with(&format!("{package}/"))
    };
    let listing = |package: &str| model.libraries_for(&area).find(|(_, library)| is_of(&library.name, package));
    if let Some((file, _)) = listing(package) {
        return Outcome::True(format!("{} lists it", code(file)));
    }
    let rivals = FRAMEWORKS.iter().filter(|(own, _)| *own == job).flat_map(|(_, rivals)| *rivals);
    let rival = rivals.filter_map(|(name, package)| Some((*name, listing(package)?))).next();
    let is_in_code = said
        .words
        .iter()
        .flat_map(|word| index.files(word))
        .any(|file| file.role.is_own() && path::is_within(&file.path, &area));
    match rival {
        _ if !is_advice(&said.place) => Outcome::NO_STATEMENT,
        Some((actual, (file, library))) if !is_in_code && !said.place.sentence().contains(actual) => {
            let detail = format!("The {job} here is {actual}; no manifest or code names {}", said.written);
            Outcome::contradicted(job, (&said.written, actual), Evidence::setting(file, library.line, detail))
        }
        _ => Outcome::Unknown("no manifest lists it, but something else may bring it in"),
    }
}
