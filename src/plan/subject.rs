//! One module on its way to a target: it is rewritten by the rules, judged, and written.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::kernels::Demands;
use super::platforms::Platforms;
use super::{Change, Verdict, plain};
use crate::base::{Error, Result, Version};
use crate::bytecode::Keep;
use crate::container::Facts;
use crate::dialect::release;
use crate::ir::{Location, OpId, Program};
use crate::module::{self, Module};
use crate::rewrite::{self, Goal, Rewritten, Setting, Survey};
use crate::runtimes::{Feature, Target};
use crate::versioning::{self, Cause};

/// A module, with what has been found out about it. One serves any number of targets.
pub(crate) struct Subject {
    module: Module,
    survey: Survey,
    setting: Setting,
    has_range_locations: bool,
    has_small_float_codes: bool,
    /// The first version that has the revisions in which its ops are stored.
    newest_revision: Version,
    /// The needs of the module as it is.
    needs: Needs,
    /// What the rules make of it, once for all the targets that give them the same answers.
    outcomes: Vec<(Goal, Option<(Rewritten, Needs)>)>,
}

/// What a program needs of any target. Each part is found when it is first asked for.
#[derive(Default)]
struct Needs {
    oldest: OnceCell<Version>,
    demands: OnceCell<Demands>,
}

/// The program that a target gets, which is the module's own if no rule applies.
struct Outcome<'a> {
    program: &'a Program,
    needs: &'a Needs,
    rewritten: Option<&'a Rewritten>,
}

impl Subject {
    /// Fails for text or unversioned bytecode that is invalid, and for a module with unknown parts.
    pub(crate) fn new(mut module: Module) -> Result<Subject> {
        module.program.check_can_tell("where the module runs")?;
        if !module.is_portable() {
            module.prepare_for_lowering()?;
        }
        let (survey, tables) = (Survey::of(&mut module.program), &module.program.tables);
        let is_range = |attr| matches!(tables.as_location(attr), Some(Location::Range { .. }));
        Ok(Subject {
            survey,
            setting: Setting::default(),
            // A range that was read as a point is still one in the file.
            has_range_locations: module.layout.repeats_locations
                || tables.attr_ids().iter().any(is_range),
            has_small_float_codes: module.layout.has_recent_type_codes(tables),
            newest_revision: module.newest_revision(),
            needs: Needs::default(),
            outcomes: Vec::new(),
            module,
        })
    }

    pub(crate) fn module(&self) -> &Module {
        &self.module
    }

    /// The offsets of the ops that the rules rewrote, if the module has been judged for `target`.
    pub(crate) fn rewritten_ops(&self, target: Target) -> &[(u32, rewrite::RuleId)] {
        let outcome = self.outcomes.iter().find(|(goal, _)| goal.holds_for(target));
        outcome.and_then(|it| it.1.as_ref()).map_or(&[], |(it, _)| &it.places)
    }

    /// Tells the rules what the containers that hold the module say about how it is run.
    pub(super) fn place_in(&mut self, setting: Setting) {
        if std::mem::replace(&mut self.setting, setting) != setting {
            self.outcomes.clear();
        }
    }

    /// What the module itself needs for `target`, and what still stands in the way after that.
    pub(super) fn check(&mut self, target: Target) -> Result<Verdict> {
        let (mut verdict, is_portable) = (Verdict::default(), self.module.is_portable());
        // A reader goes by what a file holds, whatever version it declares.
        let too_new = self.newest_revision > target.stablehlo()
            || self.module.bytecode_version() > Some(target.bytecode());
        let lacks = |feature, is_used: bool| is_used && !target.has(feature);
        let ranges = lacks(Feature::RangeLocations, self.has_range_locations);
        let stored = [
            (Change::Assemble, !is_portable),
            (Change::Downgrade, is_portable && too_new),
            (Change::RangeLocations { needed: true }, ranges),
            (Change::SmallFloatCodes, lacks(Feature::SmallFloatCodes, self.has_small_float_codes)),
        ];
        stored.into_iter().for_each(|(change, applies)| verdict.change(change, applies.into()));

        let is_plain = self.setting.is_plain;
        let outcome = self.outcome(target)?;
        if let Some(Rewritten { applied, warnings, .. }) = outcome.rewritten {
            verdict.rewrote(applied, warnings);
        }
        verdict.blockers = outcome.blockers(target.stablehlo());
        verdict.blockers.extend(module::find_elided(outcome.program));
        if is_plain {
            verdict.blockers.extend(plain::blockers(outcome.program, &outcome.kept_calls()));
        }
        Ok(verdict)
    }

    /// Whether a runtime has the kernels and types that are left after the rules.
    pub(super) fn check_kernels(
        &mut self,
        target: Target,
        facts: &Facts,
        platforms: &Platforms,
    ) -> Result<Verdict> {
        let Some(runtime) = target.release() else { return Ok(Verdict::default()) };
        let outcome @ Outcome { program, needs, .. } = &self.outcome(target)?;
        let demands = needs.demands.get_or_init(|| Demands::of(program, outcome.kept_calls()));
        Ok(demands.check(program, facts, platforms, runtime))
    }

    /// The module for `target`, whose `verdict` has no blockers. It is `None` where a runtime takes
    /// the module as it is.
    pub(super) fn convert(
        mut self,
        target: Target,
        verdict: &mut Verdict,
    ) -> Result<Option<Module>> {
        if target.release().is_some() && !verdict.changes.keys().any(Change::is_to_module) {
            return Ok(None);
        }
        // A runtime is no reason to raise a module's version.
        let version = match self.module.version() {
            Some(own) if target.release().is_some() && !target.is_below(own) => {
                self.outcome(target)?.oldest().max(own)
            }
            _ => target.stablehlo(),
        };
        let position = self.rewrite_for(target)?;
        let mut module = self.module;
        if let (_, Some((rewritten, _))) = self.outcomes.swap_remove(position) {
            std::mem::replace(&mut module.program, rewritten.program).discard();
        }
        module.store_as(version)?;
        if !target.has(Feature::SmallFloatCodes) {
            module.keep = Keep::MeaningForOldReaders;
        }
        let needlessly_narrowed = self.has_range_locations
            && target.has(Feature::RangeLocations)
            && version < release::RANGE_LOCATIONS;
        verdict.change(Change::RangeLocations { needed: false }, needlessly_narrowed.into());
        verdict.change(Change::Write(version), 1);
        Ok(Some(module))
    }

    fn outcome(&mut self, target: Target) -> Result<Outcome<'_>> {
        let position = self.rewrite_for(target)?;
        Ok(match &self.outcomes[position].1 {
            Some((it, needs)) => Outcome { program: &it.program, needs, rewritten: Some(it) },
            None => Outcome { program: &self.module.program, needs: &self.needs, rewritten: None },
        })
    }

    /// Applies the rules unless that has been done, and gives the position of the outcome.
    fn rewrite_for(&mut self, target: Target) -> Result<usize> {
        if let Some(position) = self.outcomes.iter().position(|(goal, _)| goal.holds_for(target)) {
            return Ok(position);
        }
        let goal = Goal::new(target).within(self.setting);
        let rewritten = rewrite::apply_rules(&self.module.program, &self.survey, &goal)?;
        self.outcomes.push((goal, rewritten.map(|it| (it, Needs::default()))));
        Ok(self.outcomes.len() - 1)
    }
}

impl Outcome<'_> {
    fn kept_calls(&self) -> BTreeMap<OpId, String> {
        self.rewritten.map(|it| it.kept_calls.clone()).unwrap_or_default()
    }

    fn oldest(&self) -> Version {
        *self.needs.oldest.get_or_init(|| versioning::oldest_version(self.program))
    }

    /// What `version` lacks, and the ops that the rules declined.
    fn blockers(&self, version: Version) -> Vec<Error> {
        let declined = self.rewritten.map_or(&[][..], |it| &it.declined);
        if declined.is_empty() && self.oldest() <= version {
            return Vec::new();
        }
        let mut requirements = versioning::requirements(self.program, version);
        // One reason is enough for an op, and the reason of a rule says more.
        requirements.retain(|it| {
            matches!(it.cause, Cause::Entry(_))
                || declined.binary_search_by_key(&it.op, |(op, _)| *op).is_err()
        });
        let declined = self.rewritten.into_iter().flat_map(Rewritten::refusals);
        versioning::blockers(self.program, &requirements).into_iter().chain(declined).collect()
    }
}
