//! What is wrong with a module: the verifier's faults, and those that depend on its version.

use super::{Module, find_elided, unchecked};
use crate::base::{Error, ErrorKind, IdVec, Result, Version};
use crate::dialect::{Dialect, Gate};
use crate::ir::{HeadId, Program};
use crate::verify::verify;
use crate::versioning;
use crate::versioning::{Cause, Requirement};

const VALIDITY: &str = "whether the module is valid";

impl Module {
    /// All faults. If there are none but some ops cannot be checked, one error says that.
    pub(crate) fn faults(&self) -> Vec<Error> {
        if let Err(unknown) = self.program.check_can_tell(VALIDITY) {
            return vec![unknown];
        }
        let mut faults = self.faults_as_stored();
        faults.extend(self.raised().map_or_else(|fault| vec![fault], verify));
        if faults.is_empty() { Vec::from_iter(unchecked(&self.program)) } else { faults }
    }

    /// The faults of what can be checked, with no copy of the program.
    pub(crate) fn into_faults(self) -> Vec<Error> {
        if let Err(unknown) = self.program.check_can_tell(VALIDITY) {
            return vec![unknown];
        }
        let mut faults = self.faults_as_stored();
        faults.extend(self.into_raised().map_or_else(|fault| vec![fault], |it| verify(&it)));
        faults
    }

    fn faults_as_stored(&self) -> Vec<Error> {
        let mut faults = self.version().map_or(Vec::new(), |declared| self.newer_than(declared));
        // Text is elided to be read and edited, but bytecode is there to be run.
        faults.extend(self.header.as_ref().and_then(|_| find_elided(&self.program)));
        faults
    }

    /// What the module holds although the version that it declares lacks it.
    fn newer_than(&self, declared: Version) -> Vec<Error> {
        let program = &self.program;
        let mut found = versioning::requirements(program, declared);
        // Writers of that very version produced these, before there was a rule against them.
        found.retain(|requirement| {
            !matches!(
                requirement.cause,
                Cause::OtherDialect
                    | Cause::OtherDialectEntry(_)
                    | Cause::Gate(Gate::MixedFloat8 | Gate::Float8Algorithm)
            )
        });
        found.extend(program.body.ops.ids().iter().filter_map(|op| {
            let name = program.head(op).known()?;
            let since = name.kind.def().since(name.revision.filter(|revision| *revision > 1)?);
            (since > declared).then_some(Requirement { op, since, cause: Cause::Revision })
        }));
        let faults = versioning::blockers(program, &found).into_iter();
        let subject = format!("the module declares StableHLO {declared}");
        faults.map(|fault| fault.with_kind(ErrorKind::Invalid).context(&subject)).collect()
    }
}

/// Fails unless a raised program is valid, and has all its data.
pub(super) fn check_for_lowering(program: &Program) -> Result<()> {
    invalid(verify(program))?;
    check_chlo_is_known(program)?;
    find_elided(program).map_or(Ok(()), Err)
}

/// Fails at the first op with each CHLO head that has no row, and so no lowering. It cannot be kept
/// either, as CHLO's layouts change from version to version.
fn check_chlo_is_known(program: &Program) -> Result<()> {
    let Program { tables, body, .. } = program;
    let is_chlo = |head: HeadId| {
        tables[head].kind().is_none() && tables.dialect_of(&tables[head]) == Some(Dialect::Chlo)
    };
    let mut unseen: IdVec<HeadId, bool> = tables.head_ids().iter().map(is_chlo).collect();
    if !unseen.contains(&true) {
        return Ok(());
    }
    let firsts = body.ops.ids().iter().filter(|&op| std::mem::take(&mut unseen[body[op].head]));
    let fault = |op| {
        let name = tables.name_of(program.head(op));
        let problem = format!("`{name}` is no CHLO op that vhlo knows, so it cannot be lowered");
        let help = "use `jax.export`, which rewrites CHLO ops before it serializes";
        program.blame(op, Error::invalid(problem).with_help(help))
    };
    invalid(firsts.map(fault).collect())
}

/// Fails with the only fault, or with one error that holds them all.
pub(crate) fn invalid(mut faults: Vec<Error>) -> Result<()> {
    match faults.len() {
        0 => Ok(()),
        1 => Err(faults.remove(0)),
        count => Err(Error::invalid(format!("the module has {count} faults")).with_related(faults)),
    }
}
